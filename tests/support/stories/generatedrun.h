#pragma once

#include "tests/support/stories/story.h"

namespace leaseline::test {

/// How a generated run reaches the recorder.
struct View {
    /// When something that the source sends at that second arrives. It must not fall.
    std::function<double(Source, double)> arrival = [](Source, double sent) { return sent + 0.002; };
    /// This source fails from `from` to `to`, and what happens meanwhile is lost.
    std::optional<Source> hidden;
    double from = 0;
    double to = 1e9;

    bool hides(Source source, double time) const { return hidden == source && from <= time && time < to; }
};

/// What truly happens in two minutes of a cluster, drawn from a seed: a load, and at most one fault.
class GeneratedRun {
public:
    enum class Fault { None, Kill, KillForGood, Release, LateRenewal, Stall, HeldPod, ControllerManagerDies };

    /// The cluster is idle for the last seconds, so that what was delayed has come by the end.
    static constexpr double length = 120;

    explicit GeneratedRun(quint32 seed);

    Fault fault() const { return m_fault; }
    double faultTime() const { return m_faultTime; }
    std::unique_ptr<Story> record(const View& view = {}) const;

private:
    struct Pod {
        double created = 0;
        double bound = 1e9;
    };
    struct Write {
        double time = 0;
        LeaseRecord record;
    };
    using Steps = std::multimap<double, std::function<void(Story&)>>;

    void elect(const QString& lease, const QString& host, qint64 transitions, double from, double to);
    bool canBind(double time) const;
    std::optional<Scheduler> schedulerAt(const QString& host, double time) const;
    void addLeases(Steps& steps, const View& view) const;
    void addPods(Steps& steps, const View& view) const;
    void addScrapes(Steps& steps, const View& view, const QString& host) const;
    static void addOthers(Steps& steps, const View& view);

    Fault m_fault = Fault::None;
    double m_faultTime = 0;
    /// When the second leader takes over, or the first works again.
    double m_recovery = 1e9;
    std::vector<Pod> m_pods;
    std::vector<Write> m_writes;
};

} // namespace leaseline::test
