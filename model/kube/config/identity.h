#pragma once

#include "model/kube/config/configfile.h"

#include <QSslCertificate>
#include <QSslKey>

namespace leaseline::kube {

/// What proves who we are. It is never stored or printed.
struct Identity {
    /// The value of the Authorization header: a bearer token, or a name and password.
    QByteArray authorization;
    QList<QSslCertificate> chain;
    QSslKey key;

    bool isEmpty() const { return authorization.isEmpty() && chain.isEmpty(); }
    bool operator==(const Identity& other) const
    {
        return authorization == other.authorization && chain == other.chain;
    }
};

/// Reads a user's token, password and certificate, from the entry and from the files that it names.
Result<Identity> readIdentity(const ConfigEntry& user);

/// The value of the Authorization header. It also registers the token as a secret (see base/secrets.h).
Result<QByteArray> bearer(const QString& token);

/// The content of a field that is given either as a path, like `client-key`, or inline, like `client-key-data`.
struct FileOrData {
    /// The name of the field that was given. Empty if neither was.
    QString field;
    QByteArray bytes;
};
Result<FileOrData> readFileOrData(const ConfigEntry& entry, const QString& field);

} // namespace leaseline::kube
