#include "model/kube/config/pem.h"

#include <QRegularExpression>

namespace leaseline::kube {

namespace {

/// Qt can't derive a public key from a private one, but a private key's encoding holds the public numbers.
bool belongsTo(const QSslKey& key, const QSslCertificate& certificate)
{
    const auto publicKey = certificate.publicKey();
    if (publicKey.isNull() || key.algorithm() != publicKey.algorithm())
        return false;
    const auto encoded = key.toDer();
    // An EC key may leave its point out. Then only the handshake can tell.
    if (key.algorithm() == QSsl::Ec && encoded.size() < 3 * key.length() / 8)
        return true;
    // The encoding ends with the point, or with the modulus and a short exponent.
    return encoded.contains(publicKey.toDer().chopped(8).right(24));
}

} // namespace

Result<QList<QSslCertificate>> readCertificates(const QByteArray& pem)
{
    auto certificates = QSslCertificate::fromData(pem, QSsl::Pem);
    certificates.removeIf([](const QSslCertificate& certificate) { return certificate.isNull(); });
    if (certificates.isEmpty())
        return Error::advising("holds no PEM certificate", "Convert a DER or PKCS#12 file to PEM.");
    return certificates;
}

Result<QSslKey> readPrivateKey(const QByteArray& pem, const QSslCertificate& certificate)
{
    static const QRegularExpression block("-----BEGIN ([A-Z ]*PRIVATE KEY)-----(.*?)-----END \\1-----",
                                          QRegularExpression::DotMatchesEverythingOption);
    const auto found = block.match(QString::fromLatin1(pem));
    if (!found.hasMatch())
        return Error{"holds no PEM private key."};
    if (found.captured().contains("ENCRYPTED"))
        return Error::advising("is encrypted, which kubectl refuses too", "Store it without a passphrase.");

    // As in kubectl, the content decides the form, whatever the block's title says.
    const auto content = found.captured(2).toLatin1();
    for (const auto& [title, algorithm] :
         {std::pair("PRIVATE KEY", QSsl::Rsa), std::pair("PRIVATE KEY", QSsl::Ec),
          std::pair("RSA PRIVATE KEY", QSsl::Rsa), std::pair("EC PRIVATE KEY", QSsl::Ec)}) {
        const QByteArray name(title);
        const QSslKey key("-----BEGIN " + name + "-----" + content + "-----END " + name + "-----\n", algorithm);
        if (key.isNull() || key.length() <= 0)
            continue;
        if (!belongsTo(key, certificate))
            return Error::advising("does not match the client certificate", "Use the key that it was issued for.");
        return key;
    }
    const auto ed25519Identifier = QByteArray::fromHex("06032b6570");
    if (QByteArray::fromBase64(content).left(16).contains(ed25519Identifier))
        return Error::advising("is an Ed25519 key, which Qt cannot load",
                               "Use an RSA or EC key, a token, or kubectl proxy.");
    return Error{"is not a readable RSA or EC key."};
}

} // namespace leaseline::kube
