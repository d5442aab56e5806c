#pragma once

#include "model/base/times.h"
#include "model/catalog/components.h"
#include "model/catalog/metricrequest.h"
#include "model/collect/store/client/address.h"
#include "model/kube/limits.h"

#include <QStringList>
#include <QUrl>

#include <set>
#include <vector>

namespace leaseline::collect {

struct SchedulerUrl {
    /// The scheduler's host as its Lease names it, if the user said.
    QString host;
    QUrl url;
};

/// What to collect, and how often.
struct Settings {
    Duration interval = 1s;
    Duration usageInterval = 15s;
    /// More Leases to follow, as `namespace/name`.
    QStringList leases;
    /// When given, these take the place of the routes that Leaseline would find.
    std::vector<SchedulerUrl> schedulerUrls;
    /// So does a Prometheus, for each component that it has.
    std::optional<prometheus::Address> prometheus;
    /// How long a sample may take to show in that store.
    Duration prometheusDelay = 1s;
    bool looksForPrometheus = false;
    bool insecureSchedulerTls = false;
    /// The components whose every pod may be sent a token.
    std::set<Source> trustedPods;
    bool podWatch = true;
    /// Without it, the watch lets go of a pod once that has a node.
    bool podStartup = true;
    bool podNames = true;
    QString podSelector;
    /// The components that `--components` leaves out.
    std::set<Source> leftOut;
    /// The user has asked for the API server's metrics, so their lack is a gap.
    bool apiMetrics = false;
    Duration apiInterval = 10s;
    std::vector<MetricRequest> metricRequests;

    // What the flags above mean for each component.
    bool wants(const catalog::Component& component) const { return !leftOut.contains(component.source); }
    std::vector<Source> components() const
    {
        std::vector<Source> sources;
        for (const auto& component : catalog::components()) {
            if (wants(component))
                sources.push_back(component.source);
        }
        return sources;
    }
    std::vector<SchedulerUrl> urlsOf(const catalog::Component& component) const
    {
        return component.source == Source::Scheduler ? schedulerUrls : std::vector<SchedulerUrl>();
    }
    Duration intervalOf(const catalog::Component& component, bool isStandby = false) const
    {
        return component.source == Source::ApiServer
                   ? apiInterval
                   : interval * (isStandby ? component.intervalsPerStandbyScrape : component.intervalsPerScrape);
    }
    /// A store's scrapes that follow each other more closely than this are not all read.
    Duration shortestStoreIntervalOf(const catalog::Component& component) const
    {
        return component.source == Source::ApiServer ? apiInterval : 0s;
    }

    Duration answerTime() const { return kube::limits::answerTimeFor(interval); }
    Duration prometheusPeriod() const { return std::min<Duration>(interval, 5s); }
    /// How long after its time a sample from a Prometheus may reach us: it must show in the store, be asked for, and
    /// arrive.
    Duration lateness() const { return prometheus ? prometheusDelay + prometheusPeriod() + 1s : 0s; }
};

} // namespace leaseline::collect
