#include "ui/widgets/entrylist.h"

#include "ui/drawing.h"

#include <QStyledItemDelegate>

#include <cmath>

namespace leaseline::ui {

namespace {

class EntryDelegate : public QStyledItemDelegate {
public:
    EntryDelegate(const Theme& theme, const EntryModel& model, QListView& view)
        : QStyledItemDelegate(&view)
        , m_theme(theme)
        , m_model(model)
        , m_view(view)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        const int width = m_view.viewport()->width();
        const auto& entry = m_model.entry(index.row());
        // Heights are cached, because the view asks for every row's height whenever one row changes.
        if (std::exchange(m_width, width) != width || m_heights.size() > 2 * m_model.rowCount() + 100)
            m_heights.clear();
        auto& height = m_heights[{entry.title, entry.body}];
        if (height == 0)
            height = int(std::ceil(layOut(entry, QRectF(0, 0, width, 0), nullptr))) + padding;
        return {width, height};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const auto& entry = m_model.entry(index.row());
        const QRectF box = option.rect;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state.testFlag(QStyle::State_Selected))
            fillRounded(*painter, box.adjusted(5, 1, -5, -1), m_theme.selection, 5);
        const QRectF lead(box.left() + 13, box.top() + padding, leadWidth, 16);
        drawLine(*painter, lead, entry.lead.section(' ', -1), {uiFont(12), m_theme.muted});
        drawLine(*painter, lead.translated(0, 18), entry.lead.section(' ', 0, -2), {uiFont(12), m_theme.muted});
        m_theme.drawLevel(*painter, {box.left() + indentOf(entry) - 13, box.top() + padding + 8}, entry.level);
        layOut(entry, box, painter);
        painter->restore();
    }

private:
    static constexpr int padding = 8;
    static constexpr double leadWidth = 58;

    static double indentOf(const Entry& entry) { return 34 + (entry.lead.isEmpty() ? 0 : leadWidth); }

    /// Wraps the title and the body, draws them if there is a painter, and returns where they end.
    double layOut(const Entry& entry, const QRectF& box, QPainter* painter) const
    {
        const double left = box.left() + indentOf(entry);
        const double width = box.right() - left - 12;
        double y = box.top() + padding;
        y += drawWrapped(painter, {left, y}, width, entry.title, {uiFont(13, QFont::DemiBold), m_theme.text});
        y += drawWrapped(painter, {left, y}, width, entry.body, {uiFont(12), m_theme.muted});
        return y;
    }

    const Theme& m_theme;
    const EntryModel& m_model;
    QListView& m_view;
    mutable int m_width = 0;
    mutable QHash<std::pair<QString, QString>, int> m_heights;
};

} // namespace

void EntryModel::setEntries(std::vector<Entry> entries)
{
    // The rows that keep their key at the top and at the bottom stay. What lies between is replaced.
    const int head =
        int(std::ranges::mismatch(m_entries, entries, {}, &Entry::key, &Entry::key).in1 - m_entries.begin());
    const auto [oldEnd, newEnd] =
        std::mismatch(m_entries.rbegin(), m_entries.rend() - head, entries.rbegin(), entries.rend() - head,
                      [](const Entry& one, const Entry& other) { return one.key == other.key; });
    const int removed = int(oldEnd.base() - m_entries.begin()) - head;
    const int added = int(newEnd.base() - entries.begin()) - head;
    if (removed > 0) {
        beginRemoveRows({}, head, head + removed - 1);
        m_entries.erase(m_entries.begin() + head, m_entries.begin() + head + removed);
        endRemoveRows();
    }
    if (added > 0) {
        beginInsertRows({}, head, head + added - 1);
        m_entries.insert(m_entries.begin() + head, entries.begin() + head, entries.begin() + head + added);
        endInsertRows();
    }
    for (size_t row = 0; row < entries.size(); ++row) {
        if (m_entries[row] != entries[row]) {
            m_entries[row] = std::move(entries[row]);
            emit dataChanged(index(int(row)), index(int(row)));
        }
    }
}

int EntryModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : int(m_entries.size());
}

QVariant EntryModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const auto& row = entry(index.row());
    const auto text = QString(row.lead + ' ' + row.title + '\n' + row.body + '\n' + row.more).trimmed();
    return role == Qt::ToolTipRole ? plainTooltip(text) : text;
}

EntryList::EntryList(const Theme& theme, const QString& name, QString whenEmpty)
    : m_theme(theme)
    , m_whenEmpty(std::move(whenEmpty))
{
    setAccessibleName(name);
    setModel(&m_model);
    setItemDelegate(new EntryDelegate(theme, m_model, *this));
    setResizeMode(Adjust);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // New text may wrap differently.
    connect(&m_model, &EntryModel::dataChanged, this, [this] { scheduleDelayedItemsLayout(); });
}

std::optional<int> EntryList::selectedRow() const
{
    const auto rows = selectedIndexes();
    return rows.isEmpty() ? std::nullopt : std::optional(rows.first().row());
}

void EntryList::paintEvent(QPaintEvent* event)
{
    QListView::paintEvent(event);
    if (m_model.rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setFont(uiFont(12));
    painter.setPen(m_theme.muted);
    painter.drawText(viewport()->rect().adjusted(18, 16, -18, 0), Qt::TextWordWrap, m_whenEmpty);
}

} // namespace leaseline::ui
