#pragma once

#include "model/analysis/figures/summary.h"

namespace leaseline::report {

/// What a run was given, as opposed to how it did: versions, tuning flags, Lease timings, nodes and load.
class Setup {
public:
    Setup(const analysis::Summary& summary, const Timeline& timeline);

    struct Change {
        QString what;
        /// Of the baseline: `15 s`, or `15 s or 20 s` if its runs differ.
        QString from;
        QString to;
    };
    struct Changes {
        std::vector<Change> changed;
        /// What some run does not know, and so may have changed unseen.
        QStringList unknown;
        /// Pods were created at another rate.
        bool hasOtherLoad = false;

        /// One or two sentences, which name this many changes at most.
        QString toText(qsizetype most = 12) const;
    };

    Changes changesFrom(const std::vector<const Setup*>& baseline) const;

private:
    struct Fact {
        QString text;
        /// For what is measured: two values are the same within `tolerance`, which is a share.
        double number = 0;
        double tolerance = 0;

        bool isLike(const Fact& other) const;
    };
    /// Facts by their names. One that a known topic lacks is not set.
    using Facts = std::map<QString, Fact>;

    void addComponent(const catalog::Component& component, const analysis::Summary& summary);

    /// Each run has the same topics, in the same order.
    std::vector<std::pair<QString, std::optional<Facts>>> m_topics;
};

} // namespace leaseline::report
