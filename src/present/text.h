// What front ends need for their own messages: errors, users' text made safe to print, and
// progress.
#pragma once

#include "base/fail.h"
#include "base/stopwatch.h"
#include "present/progress_text.h"
