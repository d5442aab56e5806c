#pragma once

#include "model/catalog/metricids.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace leaseline::catalog {

/// A series that only one component serves, so that a store's target which has it is a replica of that component.
struct Signature {
    /// With its suffix. Without one, a histogram's name is that of its native form.
    QString name;
    /// If given, the series counts only if this label matches the pattern as a whole.
    const char* label = "";
    const char* pattern = "";
};

/// What tells the control plane's instance of a program from those that applications run for themselves.
struct OwnInstance {
    /// Matches a namespace in which distributions run it, as a whole.
    const char* namespaces = "";
    /// Is found in the name of a job or a pod that is another instance, even in those namespaces.
    const char* otherNames = "";
};

/// How a component is recognised among the series of a Prometheus. All patterns are regular expressions.
struct StoreJobs {
    /// Every replica has at least one of these, whatever its release and whichever metrics a store drops.
    std::vector<Signature> signatures;
    /// The signatures' own labels, beside those that the catalogue of metrics keeps.
    QStringList signatureLabels;

    /// Of the jobs that have a signature, only those are read whose names contain the earliest of these. On k3s every
    /// job has every component's series.
    std::vector<const char*> preferredJobs;
    /// Matches the whole name of a job that is meant for this component alone.
    const char* usualJobs = "";
    /// The ports at which stores usually scrape it.
    std::vector<int> ports;
    /// Matches the start of a static pod's name. A hyphen and its node's name follow.
    const char* staticPod = "";
    /// The flag that decides whether a store can reach its metrics.
    const char* listenFlag = "--bind-address";

    /// Set if applications run this program too.
    std::optional<OwnInstance> ownInstance;
    /// If a cluster may have a second election of this program, as of a second scheduler: the label that tells them
    /// apart, and its value in the one that we follow.
    const char* profileLabel = "";
    const char* usualProfile = "";
    /// A histogram whose first observation goes along with the first series of the other metrics. A store may show new
    /// series late.
    std::optional<MetricId> firstWork;
    std::vector<MetricId> createdByFirstWork;
};

StoreJobs schedulerInStores();
StoreJobs controllerManagerInStores();
StoreJobs apiServerInStores();
StoreJobs etcdInStores();

} // namespace leaseline::catalog
