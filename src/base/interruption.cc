#include "base/interruption.h"

#include <utility>

namespace firth {
namespace {

thread_local Interruption* innermost = nullptr;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

Interruption::Interruption(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(innermost, this)) {}

Interruption::~Interruption() { innermost = outer_; }

void Interruption::point() {
  if (innermost == nullptr || innermost->since_checked_.seconds() < 0.05) return;
  innermost->since_checked_ = {};
  for (const Interruption* each = innermost; each != nullptr; each = each->outer_) each->check_();
}

}  // namespace firth
