// - Lanes run one at a time up to their next warp operation, forward and backward by turns, so a
//   missing `sync` gives a wrong result. Lanes that reach different operations are an error.
// - All warps of a launch are under way at once, and time passes in round trips to memory. In each,
//   every warp gets one turn, in a seeded random order. A turn ends where the warp needs what it
//   has loaded: at a store or a warp operation. So gradients are stale, and colliding updates are
//   lost.
// - A kernel runs only in `wait`, so it sees whatever the host has overwritten since the launch.
// - Memory starts as NaNs, ends at a guard page, and is closed to the host. A job that points
//   anywhere else is an error.
#include "gpu/emulator.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/context/fiber.hpp>
#include <deque>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "base/matrix.h"
#include "gpu/gibbs.h"
#include "gpu/pieces.h"

namespace firth::gpu {
namespace {

enum class Operation : std::uint8_t { kShuffle, kBallot, kSync, kEnd };

using Kernel = std::function<void(void* shared)>;
using Fiber = boost::context::fiber;

// With more for each warp, an A100's multiprocessor has no room for 32 of them.
constexpr std::size_t kSharedBytesPerGibbsWarp = 4 << 10;
constexpr std::size_t kSharedBytesPerBlock = 48 << 10;
// Not a power of two, or the tops of all stacks would share a few sets of the cache.
constexpr std::size_t kLaneStackBytes = (32 << 10) + 768;

class Warp {
 public:
  static inline Warp* running = nullptr;

  explicit Warp(unsigned own_number) : number(own_number) {
    for (Fiber& fiber : lanes_) {
      fiber = {std::allocator_arg, boost::context::fixedsize_stack(kLaneStackBytes),
               [this](Fiber&& from) {
                 *suspended_ = std::move(from);
                 for (; kernel_ != nullptr; meet(Operation::kEnd, 0)) (*kernel_)(shared_.data());
                 suspended_ = &lanes_[lane];
                 return std::move(next_fiber());
               }};
    }
  }
  Warp(const Warp&) = delete;
  Warp& operator=(const Warp&) = delete;
  ~Warp() {
    kernel_ = nullptr;
    if (storing_ == 0 && operations_[0] == Operation::kEnd) run_lanes(kAllLanes, false);
  }

  void start(const Kernel& kernel, std::size_t shared_bytes) {
    kernel_ = &kernel;
    shared_.assign(divide_up(shared_bytes, sizeof(Quad)), {NAN, NAN, NAN, NAN});
  }

  // Runs until the warp waits for memory. False once the kernel has ended.
  bool take_turn(Random& random) {
    for (loading_ = 0; loading_ == 0;) {
      run_lanes(storing_ != 0 ? std::exchange(storing_, 0) : kAllLanes, random.below(2) == 1);
      if (storing_ != 0) break;
      if (std::ranges::count(operations_, operations_[0]) != kLanes)
        throw std::logic_error("the lanes of a warp reached different operations");
      taken_ = offered_;
      if (operations_[0] == Operation::kEnd) return false;
    }
    return true;
  }

  // What each lane brought to the operation.
  const std::array<std::uint32_t, kLanes>& meet(Operation operation, std::uint32_t value) {
    operations_[lane] = operation;
    offered_[lane] = value;
    suspend(lanes_[lane]);
    return taken_;
  }

  void issue_load() { loading_ |= 1U << lane; }

  void await_loads() {
    if ((loading_ >> lane & 1) == 0) return;
    storing_ |= 1U << lane;
    suspend(lanes_[lane]);
  }

  const unsigned number;
  unsigned lane = 0;

 private:
  static constexpr std::uint32_t kAllLanes = ~0U;

  // Each lane resumes the next, and the last one resumes the scheduler.
  void run_lanes(std::uint32_t lanes, bool backward) {
    running = this;
    to_run_ = lanes;
    backward_ = backward;
    suspend(scheduler_);
  }

  Fiber& next_fiber() {
    if (to_run_ == 0) return scheduler_;
    lane = backward_ ? std::bit_width(to_run_) - 1 : std::countr_zero(to_run_);
    to_run_ ^= 1U << lane;
    return lanes_[lane];
  }

  // A fiber's handle comes into being as it is left, so the one that is resumed files it.
  void suspend(Fiber& own) {
    suspended_ = &own;
    Fiber from = std::move(next_fiber()).resume();
    *suspended_ = std::move(from);
  }

  const Kernel* kernel_ = nullptr;
  std::vector<Quad> shared_;
  // Sets of lanes.
  std::uint32_t to_run_ = 0;
  std::uint32_t loading_ = 0;  // They have loaded in this turn.
  std::uint32_t storing_ = 0;  // They wait at a store for the next turn.
  bool backward_ = false;
  std::array<Operation, kLanes> operations_{};
  std::array<std::uint32_t, kLanes> offered_{};
  std::array<std::uint32_t, kLanes> taken_{};
  Fiber* suspended_ = nullptr;
  Fiber scheduler_;
  std::array<Fiber, kLanes> lanes_;
};

class Emulator final : public Device {
 public:
  Emulator(std::size_t multiprocessors, std::uint64_t seed)
      : multiprocessors_(multiprocessors), random_(seed, Stream::kTest) {}

  std::size_t multiprocessors() const override { return multiprocessors_; }
  std::size_t free_bytes() const override { return std::size_t{8} << 30; }

  void* allocate(std::size_t bytes) override {
    const std::size_t length = round_up(bytes, page_);
    void* const pages =
        mmap(nullptr, length + page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    char* const start = static_cast<char*>(pages) + length - round_up(bytes, sizeof(Quad));
    const Array& array = arrays_[start] = {pages, length, start + bytes};
    array.while_open([&] { std::memset(pages, 0xFF, length); });
    return start;
  }

  void release(void* memory) noexcept override {
    kernel_ = nullptr;
    const auto array = arrays_.extract(static_cast<char*>(memory));
    munmap(array.mapped().pages, array.mapped().length + page_);
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    array_of(to, bytes).while_open([&] { std::memcpy(to, from, bytes); });
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    array_of(from, bytes).while_open([&] { std::memcpy(to, from, bytes); });
  }

  void launch(const VectorJob& job, std::size_t warps) override {
    check_pointers({job.input_rows, job.output_rows, job.trained, job.noise.cells, job.path_offsets,
                    job.path_rows, job.path_signs, job.keep_below, job.transitions.offsets,
                    job.transitions.targets, job.transitions.weights,
                    job.transitions.running_weights, job.scratch, job.report});
    std::vector<Block> blocks(job.block_count);
    download(blocks.data(), job.blocks, blocks.size() * sizeof(Block));
    for (const Block& block : blocks)
      check_pointers({block.keys, block.documents, block.arcs.cells});
    const auto body = job.source == Source::kNewDocuments ? infer_documents
                      : job.bag                           ? train_blocks<true>
                                                          : train_blocks<false>;
    start([=](void* shared) { body(job, *static_cast<StepSpace*>(shared)); }, warps,
          sizeof(StepSpace));
  }

  void launch(const GibbsJob& job, std::size_t warps) override {
    check_pointers({job.alpha, job.word_counts, job.totals, job.scratch, job.documents,
                    job.assignments, job.document_counts, job.tokens, job.runs, job.claimed});
    const auto kernel = [job](void* shared) {
      sample_runs(job, job.scratch == nullptr ? static_cast<float*>(shared)
                                              : job.scratch + warp() * job.topics);
    };
    const std::size_t shared_bytes = job.scratch == nullptr ? job.topics * sizeof(float) : 0;
    if (shared_bytes > kSharedBytesPerGibbsWarp)
      throw std::logic_error("shared memory would leave room for only some of the warps");
    start(kernel, warps, shared_bytes);
  }

  void wait() override {
    if (!kernel_) return;
    for (const auto& [start, array] : arrays_) array.protect(PROT_READ | PROT_WRITE);
    while (!busy_.empty()) {
      random_.shuffle(busy_);
      std::erase_if(busy_, [this](Warp* each) { return !each->take_turn(random_); });
    }
    for (const auto& [start, array] : arrays_) array.protect(PROT_NONE);
    kernel_ = nullptr;
  }

 private:
  struct Array {
    void* pages;
    std::size_t length;
    const char* end;

    void protect(int access) const { mprotect(pages, length, access); }
    void while_open(const std::function<void()>& action) const {
      protect(PROT_READ | PROT_WRITE);
      action();
      protect(PROT_NONE);
    }
  };

  const Array& array_of(const void* address, std::size_t bytes) const {
    const auto* const first = static_cast<const char*>(address);
    const auto after = arrays_.upper_bound(first);
    if (after == arrays_.begin() || first + bytes > std::prev(after)->second.end)
      throw std::logic_error("an address is not in the device's memory");
    return std::prev(after)->second;
  }

  void check_pointers(std::initializer_list<const void*> pointers) const {
    for (const void* const pointer : pointers) {
      if (pointer != nullptr) array_of(pointer, 0);
    }
  }

  void start(Kernel kernel, std::size_t warps, std::size_t shared_bytes) {
    if (kernel_ || warps == 0 || shared_bytes > kSharedBytesPerBlock)
      throw std::logic_error("a device would not start this kernel");
    kernel_ = std::move(kernel);
    while (warps_.size() < warps) warps_.emplace_back(warps_.size());
    busy_.clear();
    for (std::size_t i = 0; i < warps; ++i)
      busy_.emplace_back(&warps_[i])->start(kernel_, shared_bytes);
  }

  std::size_t multiprocessors_;
  Random random_;
  std::size_t page_ = getpagesize();
  std::map<const char*, Array> arrays_;
  Kernel kernel_;
  std::deque<Warp> warps_;
  std::vector<Warp*> busy_;
};

}  // namespace

unsigned lane() { return Warp::running->lane; }
unsigned warp() { return Warp::running->number; }
void issue_load() { Warp::running->issue_load(); }
void await_loads() { Warp::running->await_loads(); }
void sync() { Warp::running->meet(Operation::kSync, 0); }

std::uint32_t shuffle(std::uint32_t own, unsigned from) {
  return Warp::running->meet(Operation::kShuffle, own).at(from);
}

std::uint32_t ballot(bool vote) {
  std::uint32_t votes = 0;
  for (const std::uint32_t bit : Warp::running->meet(Operation::kBallot, vote ? 1U << lane() : 0))
    votes |= bit;
  return votes;
}

std::shared_ptr<Device> open_emulator(std::size_t multiprocessors, std::uint64_t seed) {
  return std::make_shared<Emulator>(multiprocessors, seed);
}

}  // namespace firth::gpu
