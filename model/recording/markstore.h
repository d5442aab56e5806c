#pragma once

#include "model/observation/mark.h"
#include "model/recording/database.h"

namespace leaseline::recording {

/// The marks of a recording, which any process may change while another records.
class MarkStore {
public:
    /// The file must be known to be a recording.
    explicit MarkStore(const QString& path);

    Result<Marks> read();
    /// Adds a mark without an id, and replaces one that has one.
    std::optional<Error> put(const Mark& mark);
    std::optional<Error> remove(qint64 id);

private:
    std::optional<Error> change(const QString& statement, const QVariantList& values);

    QString m_path;
    Database m_database;
};

} // namespace leaseline::recording
