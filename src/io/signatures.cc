#include "io/signatures.h"

#include <array>

namespace firth {
namespace {

struct Signature {
  std::size_t at;
  std::string_view bytes;
  std::string_view kind;
};

constexpr std::string_view kPickle =
    "a Python pickle, such as gensim's save() writes; load it there, and call "
    "save_word2vec_format(), or for a dictionary save_as_text()";

constexpr auto kSignatures = std::to_array<Signature>({
    {0, "\x80\x02", kPickle},
    {0, "\x80\x03", kPickle},
    {0, "\x80\x04", kPickle},
    {0, "\x80\x05", kPickle},
    {0, "\xBA\x16\x4F\x2F", "a fastText model; `firth import` makes a Firth model of it"},
    {0, "\x93NUMPY", "a NumPy array, which has no keys; save it as word2vec text"},
    {0, "PK\x03\x04", "a zip archive or an Office file; unpack it, or save it as CSV or text"},
    {0, "\xD0\xCF\x11\xE0", "an Office file; save it as CSV or text"},
    {0, "PAR1\x15",
     "Parquet, which is read only as an input table, from a plain file: not from a pipe, nor "
     "compressed again"},
    {0, {"ARROW1\0\0", 8}, "an Arrow or Feather file; save it as Parquet"},
    {0, "%PDF-1", "a PDF file; extract its text"},
    {0, "%PDF-2", "a PDF file; extract its text"},
    {8, R"({"__metadata__":)", "a model; every command that takes a MODEL opens Firth's own"},
    {257, {"ustar\0", 6}, "a tar archive; unpack it, and name the folder"},
    {257, {"ustar  \0", 8}, "a tar archive; unpack it, and name the folder"},
});

}  // namespace

std::optional<std::string_view> foreign_kind(std::string_view start) {
  for (const auto& [at, bytes, kind] : kSignatures) {
    if (at < start.size() && start.substr(at).starts_with(bytes)) return kind;
  }
  return std::nullopt;
}

}  // namespace firth
