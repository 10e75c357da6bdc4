#include "base/fail.h"
#include "cluster/launcher.h"

namespace firth {

std::shared_ptr<Transport> connect_ranks() {
  fail<Error>(
      "this Firth was built without MPI; install MPI with its headers (libopenmpi-dev on Debian), "
      "and then build Firth from its source, with `make` or `pip install .`");
}

}  // namespace firth
