#pragma once

namespace leaseline::report {

/// How well something is doing.
enum class Level { Neutral, Good, Warning, Bad };

} // namespace leaseline::report
