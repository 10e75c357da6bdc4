#include "base/fail.h"
#include "cluster/launcher.h"

namespace firth {

std::shared_ptr<Transport> connect_ranks() {
  fail<Error>("this Firth was built without MPI; install libopenmpi-dev and build it again");
}

}  // namespace firth
