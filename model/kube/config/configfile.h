#pragma once

#include "model/base/result.h"

#include <QJsonObject>
#include <QMap>

namespace leaseline::kube {

/// A named cluster, user or context. Its fields have the types that kubectl demands; a null one is absent.
struct ConfigEntry {
    QString file;
    /// Such as `user "admin"`.
    QString title;
    QJsonObject fields;

    QString text(const QString& field) const { return fields.value(field).toString(); }
    /// A relative path starts from the folder of the file that defined the entry.
    QString path(const QString& field) const { return resolve(text(field)); }
    QString resolve(const QString& path) const;
    /// Starts the message with the file, the entry and the field.
    Error error(const QString& field, const QString& cause) const;
    Error error(const QString& field, const Error& cause) const;
};

/// One kubeconfig file, or several merged.
struct ConfigFile {
    QString currentContext;
    QString currentContextFile;
    QMap<QString, ConfigEntry> clusters;
    QMap<QString, ConfigEntry> users;
    QMap<QString, ConfigEntry> contexts;

    static Result<ConfigFile> read(const QString& path);
    static Result<ConfigFile> parse(const QByteArray& text, const QString& path);

    /// Adds the entries that this file lacks. As in kubectl, two entries of the same name are not merged: the first
    /// wins.
    void mergeFrom(const ConfigFile& later);
};

/// Whether what was given as a path is a kubeconfig, a key or a token instead, plain or in base64.
bool looksLikeContent(const QString& path);

/// Reads a whole file, or a pipe, up to a limit. The error names the cause but not the path.
Result<QByteArray> readBounded(const QString& path, qsizetype limit);

} // namespace leaseline::kube
