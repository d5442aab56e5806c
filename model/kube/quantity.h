#pragma once

#include <optional>
#include <string_view>

namespace leaseline::kube {

/// A resource quantity such as `250m`, `1.5Gi` or `64e6`, in cores or bytes. The format is Kubernetes' own, and its
/// reference parser is in Go.
std::optional<double> parseQuantity(std::string_view text);

} // namespace leaseline::kube
