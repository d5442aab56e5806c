#pragma once

#include "model/observation/observation.h"

namespace leaseline::collect {

/// What the API server's metrics make of a GET of that path and query. Nothing for a watch, a subresource or a path
/// such as `/readyz`, which no objective counts.
std::optional<OwnCallEnded> ownCallOf(const QString& target, Instant sent);

} // namespace leaseline::collect
