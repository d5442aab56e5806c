#pragma once

#include "model/observation/mark.h"
#include "model/recording/database.h"

namespace leaseline::recording {

/// The marks of a recording, which any Leaseline process may change while another records. One checksum covers them
/// all, so a mark that damage has changed, added or removed is noticed.
class MarkStore {
public:
    /// The file must be known to be a recording. If this process has it open, it is found even after a rename.
    explicit MarkStore(const QString& path);

    Result<Marks> read();
    /// Whether the last `read` failed for damage, which trying again does not mend.
    bool isDamaged() const { return m_isDamaged; }
    /// Changes whenever the marks do, and is quicker to read. Nothing if it can't be read, or the file is of format 1.
    std::optional<qint64> storedChecksum();

    /// Adds a mark without an id, and replaces one that has one.
    std::optional<Error> put(const Mark& mark) { return putAll({mark}); }
    /// All of them, or none.
    std::optional<Error> putAll(const Marks& marks);
    std::optional<Error> remove(qint64 id);

    /// Makes the tables, unless they exist.
    static Database::Outcome createTables(Database& database);

private:
    std::optional<Error> change(const std::function<Database::Outcome(Database&)>& write);
    Database::Outcome openFile();
    Error explain(const QString& action, const DatabaseError& error) const;

    QString m_path;
    std::optional<Database> m_database;
    bool m_isDamaged = false;
};

} // namespace leaseline::recording
