// The ceiling that the kernels are measured against.
#pragma once

namespace firth {

// Operations a second of one core in a loop of nothing but multiply-adds, on the current target.
double multiply_add_peak();

}  // namespace firth
