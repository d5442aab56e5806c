#pragma once

#include "app/command.h"
#include "model/collect/common/settings.h"
#include "model/kube/config/kubeconfig.h"

/// The groups of options that several commands share.
namespace leaseline::app {

QList<QCommandLineOption> kubeconfigOptions();
QList<QCommandLineOption> prometheusOptions();
prometheus::Options prometheusOptionsFrom(const QCommandLineParser& arguments);

/// The kubeconfig and Prometheus options, and those that say what to collect.
QList<QCommandLineOption> connectionOptions();
QStringList componentIds();
QCommandLineOption componentsOption();
Result<std::set<Source>> componentsLeftOutBy(const QCommandLineParser& arguments);
QCommandLineOption metricOption();
Result<std::vector<MetricRequest>> metricRequestsFrom(const QCommandLineParser& arguments,
                                                      const std::set<Source>& leftOut);
Result<collect::Settings> settingsFrom(const QCommandLineParser& arguments);
Result<kube::ClusterAccess> accessFrom(const QCommandLineParser& arguments);

/// The option must be set, or have a default.
Result<Duration> durationFrom(const QCommandLineParser& arguments, const QString& option, Duration most);

} // namespace leaseline::app
