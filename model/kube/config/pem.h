#pragma once

#include "model/base/result.h"

#include <QSslCertificate>
#include <QSslKey>

namespace leaseline::kube {

// Qt decodes the certificates and keys. These functions add what kubectl accepts and Qt does not, and say what is
// wrong with a key where Qt gives only a null one.

/// Every certificate in the text, in order. Other blocks, and text between blocks, are ignored.
Result<QList<QSslCertificate>> readCertificates(const QByteArray& pem);

/// The first private key in the text, which must belong to the certificate. RSA or EC; PKCS#1, SEC1 or PKCS#8.
Result<QSslKey> readPrivateKey(const QByteArray& pem, const QSslCertificate& certificate);

} // namespace leaseline::kube
