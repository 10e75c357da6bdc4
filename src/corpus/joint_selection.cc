#include "corpus/joint_selection.h"

namespace firth {
namespace {

std::string describe(const Scan& scan, std::uint64_t first_record) {
  Writer message;
  message.list(scan.first_undecodable);
  message.value(scan.sources.size());
  for (const InputStamp& source : scan.sources) {
    message.list(source.path).value(source.size).value(source.modified);
    message.value(source.first).value(source.bytes_read).value(source.digest);
  }
  message.value(scan.warnings.kinds.size());
  for (const auto& [kind, tally] : scan.warnings.kinds)
    message.list(kind).list(tally.first_place).value(tally.count);
  message.value(scan.account.dropped_rows.size());
  for (const auto& [reason, rows] : scan.account.dropped_rows) message.list(reason).value(rows);
  message.value(scan.account.columns.size());
  for (const auto& [role, name] : scan.account.columns) message.list(role).list(name);
  message.value(first_record).value(scan.record_ids.end());
  for (std::uint64_t i = 0; i < scan.record_ids.end(); ++i)
    message.list(scan.record_ids[i].value_or(""));
  for (const ColumnValues& column : scan.columns) {
    message.value(column.value_of.size());
    for (const Id value : column.value_of) message.list(column.values[value]);
  }
  return message.take();
}

void absorb(Reader message, Scan& scan) {
  const std::string_view undecodable = message.text();
  if (scan.first_undecodable.empty()) scan.first_undecodable = undecodable;
  for (auto sources = message.value<std::size_t>(); sources > 0; --sources) {
    scan.sources.push_back({std::string(message.text()), message.value<std::uint64_t>(),
                            message.value<std::int64_t>(), message.value<std::uint64_t>(),
                            message.value<std::uint64_t>(), message.value<std::uint64_t>()});
  }
  scan.sources.resize(std::min(scan.sources.size(), kMostStamps));
  for (auto kinds = message.value<std::size_t>(); kinds > 0; --kinds) {
    const std::string kind(message.text());
    const std::string_view place = message.text();
    scan.warnings.note(kind, place, message.value<std::uint64_t>());
  }
  for (auto reasons = message.value<std::size_t>(); reasons > 0; --reasons) {
    const std::string reason(message.text());
    scan.account.dropped_rows[reason] += message.value<std::uint64_t>();
  }
  for (auto roles = message.value<std::size_t>(); roles > 0; --roles) {
    const std::string role(message.text());
    scan.account.columns.try_emplace(role, message.text());
  }
  auto record = message.value<std::uint64_t>();
  for (auto named = message.value<std::uint64_t>(); named > 0; --named, ++record) {
    if (const std::string_view id = message.text(); !id.empty()) scan.record_ids.set(record, id);
  }
  for (ColumnValues& column : scan.columns) {
    for (auto cells = message.value<std::size_t>(); cells > 0; --cells)
      column.push_back(message.text());
  }
}

}  // namespace

void merge_scans(Scan& scan, const Communicator& comm) {
  Account& account = scan.account;
  const std::uint64_t first_record = comm.exclusive_scan(account.records);
  for (auto* count : {&account.bytes, &account.records, &account.tokens, &account.undecodable})
    *count = comm.all_reduce_sum(*count);
  comm.gather([&] { return describe(scan, first_record); },
              [&](Reader message) { absorb(message, scan); });
}

}  // namespace firth
