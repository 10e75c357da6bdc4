// Making models. An input is a file or a folder as docs/input.md describes them; "-" is standard
// input, and a `RecordInput` is a table in memory. Settings and output paths are checked before any
// input is read.
#pragma once

#include <optional>
#include <vector>

#include "firth/classifier.h"
#include "firth/docs.h"
#include "firth/forecast.h"
#include "firth/group.h"
#include "firth/model.h"
#include "firth/monitor.h"
#include "firth/options.h"
#include "firth/records.h"
#include "firth/topics.h"

namespace firth {

VectorModel train_words(const std::vector<Path>& inputs, const WordOptions& options = {},
                        const RunOptions& run = {}, const Monitor& monitor = {});

DocModel train_docs(const std::vector<Path>& inputs, const DocOptions& options = {},
                    const RunOptions& run = {}, const Monitor& monitor = {});

VectorModel train_graph(const std::vector<Path>& inputs, const GraphOptions& options = {},
                        const RunOptions& run = {}, const Monitor& monitor = {});

// Each row of a table is an event: a user, an item and perhaps a time.
VectorModel train_items(const std::vector<Path>& inputs, const ItemOptions& options = {},
                        const RunOptions& run = {}, const Monitor& monitor = {});

TopicModel train_topics(const std::vector<Path>& inputs, const TopicOptions& options,
                        const RunOptions& run = {}, const Monitor& monitor = {});

// The inputs are `__label__` lines, tables with a column of labels, or a folder for each label.
Classifier train_classifier(const std::vector<Path>& inputs, const ClassifierOptions& options = {},
                            const RunOptions& run = {}, const Monitor& monitor = {});

// Reads the input once, and trains a model with `hold_out` for each of the numbers of topics. An
// output such as news.firth becomes news.k20.firth, news.k50.firth and so on; a checkpoint
// likewise.
std::vector<TopicModel> compare_topics(const std::vector<Path>& inputs,
                                       const std::vector<std::int64_t>& topics,
                                       const TopicOptions& options = {}, const RunOptions& run = {},
                                       const Monitor& monitor = {});

// Goes on from a checkpoint. What `run` leaves unset is as in the stopped run, but for `max_time`.
Model resume(const Path& checkpoint, const RunOptions& run = {}, const Monitor& monitor = {});

// Takes a model of topics, or a checkpoint of one, on to so many sweeps in all. A model is replaced
// by the result, unless `run` names another output.
TopicModel resume_topics(const Path& model, std::int64_t sweeps, const RunOptions& run = {},
                         const Monitor& monitor = {});

// Any kind of model, on a cluster. Every rank makes the same call, and rank 0 alone gets the model
// and the warnings. If any rank fails, all throw.
std::optional<Model> train(const Group& group, const std::vector<Path>& inputs,
                           const ModelOptions& options, const RunOptions& run = {},
                           const Monitor& monitor = {});
std::optional<Model> resume(const Group& group, const Path& checkpoint, const RunOptions& run = {},
                            const Monitor& monitor = {});
std::optional<Model> resume_topics(const Group& group, const Path& model, std::int64_t sweeps,
                                   const RunOptions& run = {}, const Monitor& monitor = {});
std::vector<TopicModel> compare_topics(const Group& group, const std::vector<Path>& inputs,
                                       const std::vector<std::int64_t>& topics,
                                       const TopicOptions& options = {}, const RunOptions& run = {},
                                       const Monitor& monitor = {});

// Reads the input, makes every check that `train` would, trains for a moment, and writes nothing.
Forecast dry_run(const Group& group, const std::vector<Path>& inputs, const ModelOptions& options,
                 const RunOptions& run = {}, const Monitor& monitor = {});

// Counts the words of a text, and writes those that training would keep as "word count" lines.
Account write_vocabulary(const std::vector<Path>& inputs, const Path& output,
                         const TextOptions& options = {}, std::optional<std::int64_t> threads = {},
                         const Monitor& monitor = {});

// Like `Model(path)`, but on a copy in the temporary folder, so that the file may then be
// overwritten in place, as `cp` does. That would end a process that has the file itself mapped.
Model load_copy(const Path& path);

// Reads word2vec's or GloVe's vectors, or fastText's .vec or .bin, and saves them as a model if
// `output` is not empty.
VectorModel import_vectors(const Path& input, const Path& output = {}, const Monitor& monitor = {});

}  // namespace firth
