// What a run read, kept, dropped and took. Every trained model carries its account.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace firth {

// What the ranks of a cluster did to keep their rows in step.
struct Traffic {
  std::uint64_t bytes_sent = 0;
  std::uint64_t accesses = 0;
  std::uint64_t local_accesses = 0;  // Those that found their row already on their rank.
  std::uint64_t relocations = 0;     // Rows moved to the one rank that wanted them.
  std::uint64_t replicas = 0;        // Copies made of rows that several ranks wanted.
  double seconds_waiting = 0;        // That a worker spent on all this, in place of training.

  Traffic& operator+=(const Traffic& other) {
    bytes_sent += other.bytes_sent;
    accesses += other.accesses;
    local_accesses += other.local_accesses;
    relocations += other.relocations;
    replicas += other.replicas;
    seconds_waiting += other.seconds_waiting;
    return *this;
  }
};

struct Account {
  struct Seconds {
    double read = 0;
    double train = 0;
    double total = 0;  // Up to the moment of saving, summed over the parts of a resumed run.
  };

  std::uint64_t bytes = 0;    // Of text, after decompression.
  std::uint64_t records = 0;  // Lines, empty ones included; or the rows of a table.
  std::uint64_t tokens = 0;   // Read, dropped ones included.
  std::uint64_t vocabulary = 0;
  std::map<std::string, std::uint64_t> dropped;  // Tokens, by reason.
  std::uint64_t undecodable = 0;                 // Stretches of text that were undecodable.
  std::uint64_t phrases = 0;                     // Distinct pairs that `phrases` joins.
  std::uint64_t joined = 0;  // How often it did, each time leaving one token of two.
  bool finished = true;      // False if the run stopped before its last epoch.
  Seconds seconds;

  // Of vectors.
  std::uint64_t untrained = 0;    // Keys that no example has touched.
  std::uint64_t predictions = 0;  // Pairs of an input and an output row trained.
  std::vector<double> loss;       // The mean per example of each finished epoch.

  // Of graphs and of items, by the names that their pages of the manual give.
  std::map<std::string, std::uint64_t> graph;
  std::map<std::string, std::uint64_t> events;
  std::map<std::string, double> held_out;  // The scores of `hold_out`.

  std::uint64_t empty_records = 0;  // Documents with no kept word.

  // Of topics.
  std::uint64_t sweeps = 0;
  std::vector<double> log_likelihood;  // Joint, per token, after each of `traced_sweeps`.
  std::vector<std::uint64_t> traced_sweeps;

  // Of a run on several ranks.
  std::uint64_t ranks = 1;
  std::string placement;  // Empty for topics, whose counts have none.
  Traffic traffic;  // Of all ranks, up to the moment of saving; but the waiting is their mean.

  // Of a table.
  std::map<std::string, std::string> columns;         // The one read for each role, such as "user".
  std::map<std::string, std::uint64_t> dropped_rows;  // By reason, such as "missing_user".
  std::map<std::string, std::string> covariates;  // Each is a "category", a "number" or a "date".

  std::uint64_t epochs = 0;  // Those that the whole run has, whether given or chosen by default.
};

}  // namespace firth
