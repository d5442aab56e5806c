#pragma once

#include "model/analysis/figures/proof/reason.h"

#include <QString>

#include <map>
#include <optional>

namespace leaseline::analysis {

/// How much a figure proves. Each is weaker than the one before.
enum class Certainty {
    Exact,
    /// The true value is this or more.
    LowerBound,
    /// The true value may be anything. If the measure has a value, that describes only the part of the range which was
    /// seen.
    Unknown,
};

/// A certainty, with the reason unless it is exact.
struct Proof {
    Certainty certainty = Certainty::Exact;
    Reason reason;

    static Proof atLeast(Reason reason) { return {Certainty::LowerBound, std::move(reason)}; }
    static Proof atLeast(Why why) { return atLeast(Reason{why}); }
    static Proof none(Reason reason) { return {Certainty::Unknown, std::move(reason)}; }
    static Proof none(Why why) { return none(Reason{why}); }

    bool isExact() const { return certainty == Certainty::Exact; }
    /// Keeps the weaker of the two. If they are equal, it keeps its own reason.
    Proof& operator&=(const Proof& other)
    {
        if (other.certainty > certainty)
            *this = other;
        return *this;
    }
};

/// A figure's value with its certainty. That is decided where the figure is computed, and every output shows it.
struct Measure {
    std::optional<double> value;
    Proof proof = Proof::none(Why::NotMeasured);
    /// For a quantile of a histogram: the true value is above `value`, which is the top bucket's bound.
    bool isAboveTopBucket = false;

    static Measure of(double value, Proof proof = {}) { return {value, std::move(proof)}; }
    static Measure ifKnown(std::optional<double> value) { return value ? of(*value) : Measure(); }

    bool isLowerBound() const { return proof.certainty == Certainty::LowerBound; }
};

/// As a figure gives a duration: rounded up to a millisecond.
inline double secondsRoundedUp(Duration duration)
{
    return double(std::chrono::ceil<std::chrono::milliseconds>(duration).count()) / 1e3;
}

/// Figures that are computed together, by the last keys of their JSON paths. Empty if there was nothing to measure.
using Measures = std::map<QString, Measure>;

} // namespace leaseline::analysis
