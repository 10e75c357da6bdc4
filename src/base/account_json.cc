#include "base/account_json.h"

#include "base/json.h"

namespace firth {
namespace {

template <class AnyAccount, class Visit>
void visit_fields(AnyAccount& account, Visit visit) {
  visit("/bytes", account.bytes);
  visit("/records", account.records);
  visit("/tokens", account.tokens);
  visit("/vocabulary", account.vocabulary);
  visit("/dropped", account.dropped);
  visit("/undecodable", account.undecodable);
  visit("/untrained", account.untrained);
  visit("/predictions", account.predictions);
  visit("/loss", account.loss);
  visit("/empty_records", account.empty_records);
  visit("/sweeps", account.sweeps);
  visit("/log_likelihood", account.log_likelihood);
  visit("/traced_sweeps", account.traced_sweeps);
  visit("/finished", account.finished);
  visit("/seconds/read", account.seconds.read);
  visit("/seconds/train", account.seconds.train);
  visit("/seconds/total", account.seconds.total);
}

}  // namespace

void to_json(Json& json, const Account& account) {
  visit_fields(account, [&](const char* path, const auto& field) {
    json[Json::json_pointer(path)] = field;
  });
}

void from_json(const Json& json, Account& account) {
  visit_fields(account, [&](const char* path, auto& field) {
    const Json::json_pointer pointer(path);
    if (json.contains(pointer)) json.at(pointer).get_to(field);
  });
}

}  // namespace firth
