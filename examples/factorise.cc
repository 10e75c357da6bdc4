// Matrix factorisation on the parameter store:  [mpirun -n 4] example_factorise
//
// Each rank makes up the ratings of its own users. A user's row therefore moves to that rank and
// stays, while an item's row is copied to the ranks that are about to use it.
#include <firth/firth.h>

#include <cmath>
#include <iostream>
#include <numeric>
#include <random>

namespace {

constexpr std::size_t kUsers = 0;  // The tables.
constexpr std::size_t kItems = 1;
constexpr firth::Key kRows = 2000;
constexpr std::size_t kDim = 8;
constexpr float kRate = 0.05F;

struct Ratings {
  std::vector<firth::Key> users;
  std::vector<firth::Key> items;
  std::vector<float> values;
};

std::vector<Ratings> make_batches(const firth::Group& group) {
  std::mt19937 random(group.rank());
  std::vector<Ratings> batches(200 / group.size() + 1);
  for (Ratings& batch : batches) {
    for (int i = 0; i < 500; ++i) {
      batch.users.push_back(random() % (kRows / group.size()) * group.size() + group.rank());
      batch.items.push_back(random() % kRows);
      batch.values.push_back(std::sin(static_cast<float>(batch.users[i] + 2 * batch.items[i])));
    }
  }
  return batches;
}

// One step of SGD for each rating. Returns their mean squared error.
float learn(firth::Worker& worker, const Ratings& batch) {
  const firth::Lease users = worker.lease(kUsers, batch.users);
  const firth::Lease items = worker.lease(kItems, batch.items);
  float squares = 0;
  for (std::size_t i = 0; i < batch.values.size(); ++i) {
    const std::span<float> user = users[i];
    const std::span<float> item = items[i];
    const float error =
        batch.values[i] - std::inner_product(user.begin(), user.end(), item.begin(), 0.0F);
    for (std::size_t d = 0; d < kDim; ++d) {
      const float step = kRate * error * item[d];
      item[d] += kRate * error * user[d];
      user[d] += step;
    }
    squares += error * error;
  }
  return squares / static_cast<float>(batch.values.size());
}

void factorise(const firth::Group& group) {
  const auto small = [](firth::Key key, std::span<float> row) {
    std::mt19937 random(key);
    for (float& value : row) value = std::uniform_real_distribution(-0.2F, 0.2F)(random);
  };
  const firth::TableOptions table{
      .rows = kRows, .width = kDim, .merge = firth::Merge::kDamped, .initial = small};
  const firth::Store store(group, {table, table}, {.placement = firth::Placement::kAdaptive});
  firth::Worker worker = store.worker();

  const std::vector<Ratings> batches = make_batches(group);
  for (int epoch = 1; epoch <= 12; ++epoch) {
    for (std::uint64_t turn = worker.clock(); const Ratings& batch : batches) {
      worker.intent(kUsers, batch.users, turn, turn + 1);  // Early intents cost nothing.
      worker.intent(kItems, batch.items, turn, turn + 1);
      ++turn;
    }
    float error = 0;
    for (const Ratings& batch : batches) {
      error += learn(worker, batch) / static_cast<float>(batches.size());
      worker.advance();
    }
    store.flush();
    if (group.rank() == 0) std::cout << "epoch " << epoch << ", error " << std::sqrt(error) << '\n';
  }
}

}  // namespace

int main() try {
  const firth::Group world = firth::Group::world();
  world.together([&] { factorise(world); });
} catch (const firth::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
