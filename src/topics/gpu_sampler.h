// LDA's chain on a GPU. The words' counts stay there, as a dense table. So do the documents if they
// fit; otherwise one chunk of them is exchanged while another is sampled.
#pragma once

#include <optional>

#include "gpu/memory.h"
#include "topics/chain.h"
#include "topics/word_runs.h"

namespace firth {

class GpuSampler final : public Chain {
 public:
  // The text must outlive the sampler.
  GpuSampler(const EncodedText& text, std::size_t vocabulary, std::size_t topics,
             std::size_t threads, std::shared_ptr<gpu::Device> device);

  // The most memory that it takes on the host, however much the device has.
  static std::uint64_t host_bytes(std::uint64_t documents, std::uint64_t tokens,
                                  std::size_t vocabulary, std::size_t topics);

  void sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number, bool exchange,
             const std::function<void()>& meanwhile) override;

  CountHistograms histograms() const override;
  const std::vector<std::int64_t>& totals() const override { return fetched().totals; }
  const std::vector<std::uint64_t>& lengths() const override { return lengths_; }
  void for_each_topic_of_word(Id word,
                              const std::function<void(Topic, std::int32_t)>& visit) const override;
  void stream_topics(const Sink& sink) const override;

 private:
  // The host's copy of what the device changes.
  struct State {
    std::vector<std::int32_t> word_counts;
    std::vector<std::int64_t> totals;
    std::vector<WordRuns> chunks;
    bool current = true;
  };

  // Room on the device for a chunk.
  struct DeviceBuffer {
    std::byte* memory = nullptr;
    std::optional<std::size_t> chunk;
    gpu::GibbsJob job;
  };

  void begin(const InitialState& state) override;
  void load(DeviceBuffer& buffer, std::size_t chunk);
  void unload(const DeviceBuffer& buffer) const;
  const State& fetched() const;
  void add_documents(const WordRuns& chunk, Range which, std::vector<Histogram>& by_topic) const;

  const EncodedText& text_;
  std::size_t threads_;
  std::vector<std::uint64_t> lengths_;
  gpu::Memory memory_;
  std::size_t warps_;
  gpu::GibbsJob job_;
  float* alpha_;
  std::vector<DeviceBuffer> buffers_;
  mutable State state_;
};

}  // namespace firth
