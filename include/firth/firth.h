// All of Firth's public API.
#pragma once

#include "firth/account.h"
#include "firth/align.h"
#include "firth/classifier.h"
#include "firth/docs.h"
#include "firth/error.h"
#include "firth/forecast.h"
#include "firth/group.h"
#include "firth/model.h"
#include "firth/monitor.h"
#include "firth/options.h"
#include "firth/records.h"
#include "firth/scores.h"
#include "firth/store.h"
#include "firth/topics.h"
#include "firth/train.h"
