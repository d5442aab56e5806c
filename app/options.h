#pragma once

#include "app/command.h"
#include "model/analysis/timeline.h"
#include "model/collect/settings.h"
#include "model/kube/kubeconfig.h"

/// The groups of options that several commands share.
namespace leaseline::app {

QList<QCommandLineOption> connectionOptions();
Result<collect::Settings> settingsFrom(const QCommandLineParser& arguments);
Result<kube::ClusterAccess> accessFrom(const QCommandLineParser& arguments);

QList<QCommandLineOption> rangeOptions();
/// Cut to the recording.
Result<Span> rangeFrom(const QCommandLineParser& arguments, const analysis::Timeline& timeline);

/// The option must be set, or have a default.
Result<Duration> durationFrom(const QCommandLineParser& arguments, const QString& option, Duration most);

} // namespace leaseline::app
