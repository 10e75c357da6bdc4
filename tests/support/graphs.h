// For tests of what a trained graph is used for. Its nodes are named as by `planted_edges`.
#pragma once

#include <sstream>

#include "support/support.h"

namespace firth {

using TableRows = std::vector<std::vector<std::string>>;

// Of CSV without quotes, and without its header.
inline TableRows rows_of_csv(const Path& path) {
  std::istringstream lines(read_file(path));
  TableRows rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return {rows.begin() + 1, rows.end()};
}

class TrainedGraphs : public testing::Test {
 protected:
  TrainedGraphs() {
    options.dim = 16;
    options.walks = 10;
    options.walk_length = 10;
  }

  VectorModel train(const std::string& edges, const std::string& name = "model") {
    return train_graph({folder.write(name + ".edges", edges)}, options,
                       {.output = folder / name, .threads = 1}, collect(warnings));
  }

  Folder folder;
  Path table = folder / "table.csv";
  GraphOptions options;
  std::vector<std::string> warnings;
};

}  // namespace firth
