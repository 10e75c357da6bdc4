// A column of times. Only the whole of it tells the unit of its numbers, or whether 01/02 is in
// January, so each time is provisional until `resolve`.
#pragma once

#include "cluster/communicator.h"
#include "formats/dates.h"
#include "formats/events.h"

namespace firth {

class TimeColumn {
 public:
  explicit TimeColumn(const ItemOptions& options);

  // For later rows, whose times it checks against those that this has read.
  TimeColumn continuation() const;
  // False, with nothing changed, if the two contradict each other.
  bool append(const TimeColumn& later);

  // The cell is not missing.
  double read(const Cell& cell, const OpenFile& file);
  // All ranks call it together, each with the events whose times it has read, in that order.
  void resolve(std::span<Event> events, const Communicator& comm, const Monitor& monitor);

 private:
  // What the cells so far have shown.
  struct Evidence {
    bool numbers = false;
    bool dates = false;
    bool all_compact = true;  // Every number looks like 20241231.
    bool may_be_day_first = true;
    bool may_be_month_first = true;
    double largest = 0;

    Evidence& operator+=(const Evidence& other);
  };
  double read_number(double number);
  double read_date(std::string_view text, const OpenFile& file);
  void resolve_numbers(std::span<Event> events, const Evidence& all, const Monitor& monitor);

  const ItemOptions& options_;
  std::optional<double> unit_;  // In seconds, if --time-format is one.
  Evidence evidence_;
  std::size_t count_ = 0;
  std::vector<std::pair<std::size_t, double>> if_month_first_;
  std::string first_doubt_;
  std::string buffer_;
};

}  // namespace firth
