// The account as JSON: the same in a model's metadata and on the command line.
#pragma once

#include "firth/account.h"
#include "json/json_fwd.h"

namespace firth {

double local_share(const Traffic& traffic);

void to_json(Json& json, const Account& account);
// Fields that the JSON lacks keep their defaults, so that older models open.
void from_json(const Json& json, Account& account);

}  // namespace firth
