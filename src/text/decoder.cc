#include "text/decoder.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <array>

#include "base/fail.h"

namespace firth {
namespace {

// ICU decodes into UTF-16. A lone surrogate there has no UTF-8, and so gets the substitute.
void mark_undecodable(const void* /*context*/, UConverterToUnicodeArgs* arguments,
                      const char* /*bytes*/, std::int32_t /*length*/,
                      UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\xDC80", 1, 0, status);
}

class Decoder final : public Converter {
 public:
  explicit Decoder(const char* encoding) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding, &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.getAlias(), mark_undecodable, nullptr, nullptr, nullptr, &status);
    ucnv_setSubstChars(to_.getAlias(), "\xFF", 1, &status);
    if (U_FAILURE(status) != 0) {
      fail<OptionError>("--encoding must be a name such as windows-1252 or shift_jis, not {}",
                        excerpt(encoding));
    }
  }

  bool is_needed() const { return ucnv_getType(from_.getAlias()) != UCNV_UTF8; }

  bool convert(std::string_view& from, std::span<char>& to, bool last) override {
    UErrorCode status = U_ZERO_ERROR;
    const char* read = from.begin();
    char* written = to.data();
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &written, written + to.size(), &read,
                   from.end(), pivot_.begin(), &pivot_read_, &pivot_written_, pivot_.end(), 0,
                   last ? 1 : 0, &status);
    from.remove_prefix(read - from.begin());
    to = to.subspan(written - to.data());
    if (status == U_BUFFER_OVERFLOW_ERROR) return false;
    if (U_FAILURE(status) != 0) fail<Error>("ICU failed: {}", u_errorName(status));
    return last;
  }

 private:
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 4096> pivot_{};
  UChar* pivot_read_ = pivot_.begin();
  UChar* pivot_written_ = pivot_.begin();
};

}  // namespace

std::unique_ptr<Converter> decoder_for(std::string_view start, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const char* const marked = ucnv_detectUnicodeSignature(
      start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
  if (marked == nullptr && encoding.empty()) return nullptr;
  auto decoder = std::make_unique<Decoder>(marked != nullptr ? marked : encoding.c_str());
  return decoder->is_needed() ? std::move(decoder) : nullptr;
}

}  // namespace firth
