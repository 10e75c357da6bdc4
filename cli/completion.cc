#include "completion.h"

#include <CLI/App.hpp>
#include <map>

#include "commands.h"
#include "present/text.h"

namespace firth::cli {
namespace {

constexpr std::string_view kBashScript = R"script(_firth() {
  local candidates candidate
  COMPREPLY=()
  if candidates=$("${1/#\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null); then
    while IFS=$'\t' read -r candidate _; do
      if [[ $candidate ]]; then COMPREPLY+=("$candidate"); fi
    done <<<"$candidates"
  else
    compopt -o default
  fi
}
complete -F _firth firth
)script";

// It works both when it is sourced and as the file _firth in a folder of $fpath.
constexpr std::string_view kZshScript = R"script(#compdef firth
_firth() {
  local output
  local -a candidates
  if output=$(${~words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null); then
    candidates=(${(f)output})
    candidates=(${candidates/$'\t'/:})
    _describe firth candidates
  else
    compset -P '--*='
    _files
  fi
}
if [[ $funcstack[1] == _firth ]]; then _firth "$@"; else compdef _firth firth; fi
)script";

constexpr std::string_view kFishScript = R"script(function __firth_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] __complete $words[2..] "$current" 2>/dev/null
end
complete -c firth -f -n '__firth_complete >/dev/null' -a '(__firth_complete)'
)script";

const CLI::App* find_command(const CLI::App& parent, const std::string& name) {
  const auto found =
      parent.get_subcommands([&](const CLI::App* each) { return each->get_name() == name; });
  return found.empty() ? nullptr : found.front();
}

// The flag that `word` names, if it takes a value.
const CLI::Option* flag_with_value(const CLI::App& command, const std::string& word) {
  const CLI::Option* const flag =
      word.starts_with('-') ? command.get_option_no_throw(word) : nullptr;
  return flag != nullptr && flag->get_expected_min() > 0 ? flag : nullptr;
}

struct Candidates {
  void offer(const std::string& word, std::string_view description = "") {
    if (!(prefix + word).starts_with(typed)) return;
    fmt::print("{}{}{}{}\n", prefix, word, description.empty() ? "" : "\t", description);
    any = true;
  }

  // A placeholder such as "FILE|auto" has the values themselves in lower case. Returns false if
  // what is typed can only be a file's name.
  bool offer_values(const CLI::Option& option) {
    bool takes_file = false;
    for (const std::string& value : CLI::detail::split(option.get_type_name(), '|')) {
      takes_file = takes_file || value == "FILE" || value == "MODEL" || value == "DIR";
      if (value == CLI::detail::to_lower(value)) offer(value);
    }
    return !takes_file || (any && typed != prefix);
  }

  std::string typed;
  std::string prefix;  // Such as "--format=", where that is part of the word.
  bool any = false;
};

}  // namespace

bool print_completions(const CLI::App& program, std::span<const char* const> words) {
  if (words.empty()) return true;
  const CLI::App* command = &program;
  const CLI::Option* awaiting_value = nullptr;
  for (const std::string word : words.first(words.size() - 1)) {
    if (word == "=") continue;  // Bash makes it a word of its own.
    if (const CLI::App* const inner = find_command(*command, word)) command = inner;
    awaiting_value = awaiting_value != nullptr ? nullptr : flag_with_value(*command, word);
  }
  Candidates candidates = {words.back()};
  if (candidates.typed == "=") candidates.typed.clear();
  if (const std::size_t sign = candidates.typed.find('=');
      awaiting_value == nullptr && sign != std::string::npos) {
    awaiting_value = flag_with_value(*command, candidates.typed.substr(0, sign));
    candidates.prefix = candidates.typed.substr(0, sign + 1);
  }
  if (awaiting_value != nullptr) return candidates.offer_values(*awaiting_value);

  if (candidates.typed.starts_with('-')) {
    for (const CLI::Option* const flag : command->get_options()) {
      for (const std::string& name : flag->get_lnames())
        candidates.offer("--" + name, flag->get_description());
    }
    return true;
  }
  const auto inner = command->get_subcommands({});
  for (const CLI::App* const each : inner)
    candidates.offer(each->get_name(), each->get_description());
  const auto arguments = command->get_options(&CLI::Option::get_positional);
  return arguments.empty() || candidates.offer_values(*arguments.front());
}

void add_completion_command(Command program) {
  Command command =
      program.add("completion", "Print a script that makes Tab complete commands and flags",
                  "firth completion bash > ~/.local/share/bash-completion/completions/firth");
  const auto shell = std::make_shared<std::string>();
  command.argument("SHELL", *shell, "bash, zsh or fish");
  command.suggest("SHELL", "bash|zsh|fish");
  command.action([=] {
    const std::map<std::string, std::string_view> scripts = {
        {"bash", kBashScript}, {"zsh", kZshScript}, {"fish", kFishScript}};
    if (!scripts.contains(*shell))
      fail<OptionError>("SHELL must be bash, zsh or fish, not {}", excerpt(*shell));
    fmt::print("{}", scripts.at(*shell));
  });
}

}  // namespace firth::cli
