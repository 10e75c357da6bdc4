#include "json/json.h"
#include "present/flags.h"
#include "support/support.h"

namespace firth {
namespace {

TEST(Option, ReadsNumbersAsPeopleMeanThem) {
  std::int64_t value = 0;
  const Option epochs = option("epochs", value, {1, 2e6}, "");
  epochs.set("010");
  EXPECT_EQ(value, 10);
  epochs.set("1e6");
  EXPECT_EQ(value, 1'000'000);
  for (const char* bad : {"-1", "0", "1.5", "3x", "nan", "99999999999999999999", "0x10"}) {
    EXPECT_THAT(message_of<OptionError>([&] { epochs.set(bad); }),
                AllOf(HasSubstr("--epochs"), HasSubstr(bad)));
  }
}

TEST(Option, SurvivesJsonExactly) {
  WordOptions options;
  options.method = WordMethod::kCbow;
  options.tokenizer = Tokenizer::kWhitespace;
  options.rate = 0.1 + 0.2;
  options.hierarchical = true;
  options.seed = 9'007'199'254'740'993;
  ModelOptions written = options;
  ModelOptions read = WordOptions();
  options_from_json(Json::parse(options_to_json(kind_flags(written)).dump()), kind_flags(read));
  const auto& copy = std::get<WordOptions>(read);
  EXPECT_EQ(copy.method, options.method);
  EXPECT_EQ(copy.tokenizer, options.tokenizer);
  EXPECT_EQ(copy.rate, options.rate);
  EXPECT_EQ(copy.seed, options.seed);
  EXPECT_TRUE(copy.hierarchical);
  EXPECT_EQ(copy.dim, std::nullopt);
}

TEST(Option, ChecksFieldsThatWereSetDirectly) {
  ModelOptions options = WordOptions();
  std::get<WordOptions>(options).rate = std::nan("");
  EXPECT_THAT(message_of<OptionError>([&] { check(kind_flags(options)); }), HasSubstr("--rate"));
}

}  // namespace
}  // namespace firth
