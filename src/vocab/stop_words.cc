#include "vocab/stop_words.h"

#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// Function words only, by class: a word that could name a subject is left to the counts.
constexpr std::string_view kEnglish = R"(
  a an the this that these those each every either neither some any no all both few many much more
  most less least other others another such same own several enough
  i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
  she her hers herself it its itself they them their theirs themselves one ones
  someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
  who whom whose which what when where why how whoever whatever whichever whenever wherever whether
  be am is are was were been being have has had having do does did doing done
  can cannot could may might must shall should will would ought get gets got getting
  say says said
  i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
  she'll it's it'll they're they've they'd they'll that's there's here's who's what's let's
  isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't can't couldn't won't wouldn't
  shouldn't mustn't s t d m ll re ve
  isn aren wasn weren hasn hadn don doesn didn couldn wouldn shouldn mustn
  about above across after against along among around as at before behind below beside besides between
  beyond by despite down during except for from in inside into like near of off on onto out outside
  over per since through throughout till to toward towards under until up upon via with within without
  and or nor but yet so if unless because although though while whereas than then
  not yes very too also just only even still already again ever never always often sometimes usually
  here there now once almost quite rather really perhaps maybe however therefore thus hence instead
  indeed else away back well etc e.g i.e mr mrs ms
)";

}  // namespace

KeyTable load_stop_words(const std::string& list, Tokenizer tokenizer, const Monitor& monitor) {
  KeyTable words;
  if (list.empty() || list == "none") return words;
  if (list == "english") {
    for (const std::string_view word : split_spaces(kEnglish)) words.add(word);
    return words;
  }
  WordBreaker breaker;
  for_each_line(list, monitor, [&](std::string_view line, const Input&) {
    if (line.starts_with("# ")) return;
    std::string entries(line);
    if (tokenizer == Tokenizer::kWords)
      std::ranges::replace_if(entries, [](char c) { return c == ',' || c == ';'; }, ' ');
    for (const std::string_view entry : split_spaces(entries)) {
      std::vector<std::string> pieces;
      if (tokenizer == Tokenizer::kWords) {
        breaker.split(entry, [&](std::string_view piece) { pieces.emplace_back(piece); });
      } else {
        pieces.emplace_back(entry);
      }
      if (pieces.size() == 1) words.add(pieces[0]);  // "mother-in-law" must not remove "law".
    }
  });
  return words;
}

}  // namespace firth
