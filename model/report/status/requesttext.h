#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::report {

/// How a metric that `--metric` asked for stands.
struct RequestStatus {
    enum class State {
        /// Some replica has yet to answer or to fail.
        Waiting,
        /// None of its component's replicas has answered.
        OutOfReach,
        /// No replica has had it so far.
        NotOffered,
        Unreadable,
        /// Some of its label sets are left out.
        Limited,
        Recorded,
    };

    State state = State::Waiting;
    QString detail;
    QString nextStep;
    /// The other components that have it, while its own does not.
    std::vector<Source> elsewhere;
};

RequestStatus statusOf(const RequestedMetric& metric, const Timeline& timeline);
/// As `check --json` gives it.
QString nameOf(RequestStatus::State state);
/// Its name, what is drawn of it, and the limit if it has met that.
QString titleOf(const RequestedMetric& metric);

/// Gives a line for the terminal whenever the status of a metric has changed in a way that the user should know of.
class RequestNews {
public:
    QStringList take(const Timeline& timeline);

private:
    std::map<QString, RequestStatus> m_told;
};

} // namespace leaseline::report
