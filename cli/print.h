// Results as text for people.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

#include "firth/forecast.h"
#include "firth/monitor.h"
#include "firth/options.h"
#include "firth/topics.h"
#include "present/json.h"
#include "present/text.h"

namespace firth::cli {

std::string words_text(const std::vector<TopicWord>& words);

// A table of a recommender's scores beside its baselines. Lines after the first are indented.
std::string list_scores_text(const std::map<std::string, double>& scores, std::int64_t top,
                             std::string_view indent);

// Results give way to a file that is being written to standard output.
std::FILE* results_stream(const Path& output);

void print_row(std::FILE* stream, std::string_view label, std::string_view value);
void print_account(std::FILE* stream, const Account& account);
void print_forecast(const Forecast& forecast, bool json);
void print_json(std::FILE* stream, const Json& json);
// To standard error. A log that cannot be written is no reason to stop, so it never throws.
void print_note(std::string_view text);
void print_warning(const std::string& message);
inline Monitor warnings_only() { return {.on_warning = print_warning}; }

// Throws if standard output could not take the results.
void flush_results();

}  // namespace firth::cli
