#include "json/account_json.h"

#include "json/json.h"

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
  visit("/phrases", account.phrases);
  visit("/joined", account.joined);
  visit("/untrained", account.untrained);
  visit("/predictions", account.predictions);
  visit("/epochs", account.epochs);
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

template <class AnyAccount, class Visit>
void visit_sections(AnyAccount& account, Visit visit) {
  visit("/graph", account.graph);
  visit("/events", account.events);
  visit("/held_out", account.held_out);
  visit("/columns", account.columns);
  visit("/dropped_rows", account.dropped_rows);
  visit("/covariates", account.covariates);
}

template <class AnyAccount, class Visit>
void visit_cluster_fields(AnyAccount& account, Visit visit) {
  visit("/cluster/ranks", account.ranks);
  visit("/cluster/placement", account.placement);
  visit("/cluster/bytes_sent", account.traffic.bytes_sent);
  visit("/cluster/accesses", account.traffic.accesses);
  visit("/cluster/local_accesses", account.traffic.local_accesses);
  visit("/cluster/relocations", account.traffic.relocations);
  visit("/cluster/replicas", account.traffic.replicas);
  visit("/cluster/seconds_waiting", account.traffic.seconds_waiting);
}

}  // namespace

double local_share(const Traffic& traffic) {
  if (traffic.accesses == 0) return 1;
  return static_cast<double>(traffic.local_accesses) / static_cast<double>(traffic.accesses);
}

void to_json(Json& json, const Account& account) {
  const auto write = [&](const char* path, const auto& field) {
    json[Json::json_pointer(path)] = field;
  };
  visit_fields(account, write);
  visit_sections(account, [&](const char* path, const auto& section) {
    if (!section.empty()) write(path, section);
  });
  if (account.ranks == 1) return;
  visit_cluster_fields(account, write);
  write("/cluster/local_share", local_share(account.traffic));
}

void from_json(const Json& json, Account& account) {
  const auto read = [&](const char* path, auto& field) {
    const Json::json_pointer pointer(path);
    if (json.contains(pointer)) json.at(pointer).get_to(field);
  };
  visit_fields(account, read);
  visit_sections(account, read);
  visit_cluster_fields(account, read);
}

}  // namespace firth
