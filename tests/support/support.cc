#include "support/support.h"

#include <fmt/format.h>
#include <rapidcheck.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>

namespace firth {

Folder::Folder() {
  std::string name = std::filesystem::temp_directory_path() / "firth-test-XXXXXX";
  path_ = mkdtemp(name.data());
}

Folder::~Folder() { std::filesystem::remove_all(path_); }

Path Folder::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    found.push_back(entry.path().filename());
  std::ranges::sort(found);
  return found;
}

std::string read_file(const Path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string gzipped(std::string_view bytes) {
  const Folder folder;
  gzFile file = gzopen((folder / "packed").c_str(), "wb1");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return read_file(folder / "packed");
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

std::vector<std::string> keys_of(const Model& model) {
  std::vector<std::string> keys(model.size());
  for (std::size_t id = 0; id < keys.size(); ++id) keys[id] = model.key(id);
  return keys;
}

Monitor collect(std::vector<std::string>& warnings) {
  return {.on_warning = [&warnings](const std::string& message) { warnings.push_back(message); }};
}

double chi_square_excess(std::span<const double> counts, std::span<const double> weights) {
  const double scale =
      std::reduce(counts.begin(), counts.end()) / std::reduce(weights.begin(), weights.end());
  double statistic = 0;
  double freedom = -1;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (weights[i] == 0 && counts[i] == 0) continue;
    statistic += std::pow(counts[i] - weights[i] * scale, 2) / (weights[i] * scale);
    ++freedom;
  }
  return (statistic - freedom) / std::sqrt(2 * freedom);
}

void check_texts(const std::vector<std::string>& pieces,
                 const std::function<bool(const std::string&)>& holds) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 300;
  const auto property = [&] {
    const auto chosen = *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces));
    RC_ASSERT(holds(std::accumulate(chosen.begin(), chosen.end(), std::string())));
  };
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

std::string planted_text(std::size_t groups, std::size_t words, std::size_t lines,
                         std::size_t length) {
  Random random(1, Stream::kTest);
  std::string text;
  for (std::size_t line = 0; line < lines; ++line) {
    for (std::size_t i = 0; i < length; ++i)
      text += fmt::format("g{}w{} ", line % groups, random.below(words));
    text += '\n';
  }
  return text;
}

std::string planted_edges(std::size_t groups, std::size_t nodes, std::size_t edges) {
  return planted_text(groups, nodes, edges, 2);
}

std::string planted_events(std::size_t groups, std::size_t items, std::size_t users,
                           std::size_t length) {
  std::istringstream words(planted_text(groups, items, users, length));
  std::string table = "user,item\n";
  std::size_t event = 0;
  for (std::string item; words >> item; ++event)
    table += std::to_string(event / length) + "," + item + "\n";
  return table;
}

std::string planted_documents(std::size_t groups, std::size_t each, std::size_t length) {
  std::istringstream lines(planted_text(groups, 10, groups * each, length));
  std::string table = "id,text\n";
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    table += line.substr(0, line.find('w') + 1) + std::to_string(number) + ",";
    for (const char c : line) table += c == ' ' ? " of the " : std::string(1, c);
    table += '\n';
  }
  return table;
}

double share_of_own_group(const VectorModel& model) {
  double own = 0;
  for (const std::string& key : keys_of(model)) {
    for (const Neighbour& near : model.similar(key, 5))
      own += near.key.starts_with(key.substr(0, key.find('w') + 1)) ? 1 : 0;
  }
  return own / static_cast<double>(5 * model.size());
}

}  // namespace firth
