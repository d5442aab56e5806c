#pragma once

#include "ui/theme.h"

#include <QAbstractListModel>
#include <QListView>

namespace leaseline::ui {

/// One row of a side panel. All of it is plain text.
struct Entry {
    /// Identifies the row, even while its text changes.
    QString key;
    /// A narrow column at the left, for a time. A date before it is drawn below it. May be empty.
    QString lead;
    Level level = Level::Neutral;
    QString title;
    QString body;
    /// Shown only in the tooltip, and when the row is copied.
    QString more;
    /// Only the Why panel has rows that look different.
    enum class Look { Plain, Heading, Step, Bar, Advice };
    Look look = Look::Plain;
    /// The length of a bar, from 0 to 1.
    double share = 0;

    bool operator==(const Entry&) const = default;
};

class EntryModel : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    /// Changes only the rows that differ, so that the selection and the scroll position stay.
    void setEntries(std::vector<Entry> entries);
    const Entry& entry(int row) const { return m_entries.at(size_t(row)); }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<Entry> m_entries;
};

class EntryList : public QListView {
public:
    EntryList(const Theme& theme, const QString& name, QString whenEmpty);

    void setEntries(std::vector<Entry> entries) { m_model.setEntries(std::move(entries)); }

    const Entry& entry(int row) const { return m_model.entry(row); }
    std::optional<int> selectedRow() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& m_theme;
    QString m_whenEmpty;
    EntryModel m_model;
};

} // namespace leaseline::ui
