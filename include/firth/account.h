// What a run read, kept, dropped and took. Every trained model carries its account.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace firth {

struct Account {
  struct Seconds {
    double read = 0;
    double train = 0;
    double total = 0;  // Up to the moment of saving, summed over the parts of a resumed run.
  };

  std::uint64_t bytes = 0;    // Of text, after decompression.
  std::uint64_t records = 0;  // Lines, empty ones included.
  std::uint64_t tokens = 0;   // Read, dropped ones included.
  std::uint64_t vocabulary = 0;
  std::map<std::string, std::uint64_t> dropped;  // Tokens, by reason.
  std::uint64_t undecodable = 0;                 // Stretches of text that were not UTF-8.
  bool finished = true;                          // False if the run stopped before its last epoch.
  Seconds seconds;

  // Of vectors.
  std::uint64_t untrained = 0;    // Keys that no example has touched.
  std::uint64_t predictions = 0;  // Pairs of an input and an output row trained.
  std::vector<double> loss;       // The mean per example of each finished epoch.

  // Of topics.
  std::uint64_t empty_records = 0;  // Documents with no kept word.
  std::uint64_t sweeps = 0;
  std::vector<double> log_likelihood;  // Joint, per token, after each of `traced_sweeps`.
  std::vector<std::uint64_t> traced_sweeps;
};

}  // namespace firth
