#include "ui/panels/whypanel.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"
#include "ui/drawing.h"

#include <QPainter>
#include <QStyledItemDelegate>

#include <numeric>

namespace leaseline::ui {

using report::Happening;

namespace {

constexpr size_t firstShownWhole = 4;

QString keyOf(const Happening& happening)
{
    return happening.id + happening.target + '@' + QString::number(happening.span.from.time_since_epoch() / 1s);
}

class StoryDelegate : public QStyledItemDelegate {
public:
    StoryDelegate(const Theme& theme, EntryList& list)
        : QStyledItemDelegate(&list)
        , m_theme(theme)
        , m_list(list)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        const int width = m_list.viewport()->width();
        const auto& entry = m_list.entry(index.row());
        // The view asks for every row's height whenever one row changes.
        if (std::exchange(m_width, width) != width || m_heights.size() > 2 * index.model()->rowCount() + 100)
            m_heights.clear();
        auto& height = m_heights[QString::number(int(entry.look)) + entry.title + '\n' + entry.body];
        if (height == 0)
            height = int(std::ceil(layOut(nullptr, index.row(), QRectF(0, 0, width, 0))));
        return {width, height};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state.testFlag(QStyle::State_Selected))
            fillRounded(*painter, QRectF(option.rect).adjusted(5, 1, -5, 0), m_theme.selection, 5);
        layOut(painter, index.row(), option.rect);
        painter->restore();
    }

private:
    /// Gives the row's height, and draws it if there is a painter.
    double layOut(QPainter* painter, int row, const QRectF& whole) const
    {
        const auto& entry = m_list.entry(row);
        const auto box = whole.adjusted(13, 0, -11, 0);
        const TextStyle quiet{uiFont(12), m_theme.muted};
        switch (entry.look) {
        case Entry::Look::Heading: return layOutHeading(painter, row, box);
        case Entry::Look::Step: return layOutStep(painter, row, box);
        case Entry::Look::Advice:
            return 12
                   + drawWrapped(
                       painter, box.topLeft() + QPointF(0, 5), box.width(), entry.title,
                       {uiFont(12, QFont::DemiBold), m_theme.surface.lightness() < 128 ? m_theme.sky : m_theme.blue});
        case Entry::Look::Bar:
            if (painter != nullptr) {
                drawLine(*painter, {box.left(), box.top(), 122, 20}, entry.title, quiet);
                fillRounded(
                    *painter,
                    {box.left() + 126, box.top() + 5, std::max(2.0, entry.share * (box.width() - 126 - 58)), 10},
                    entry.level == Level::Warning ? m_theme.amber : m_theme.sky, 2);
                drawLine(*painter, {box.left(), box.top(), box.width(), 20}, entry.body, {uiFont(12), m_theme.text},
                         Qt::AlignRight);
            }
            return 20;
        case Entry::Look::Plain: break;
        }
        const double title = 5
                             + drawWrapped(painter, box.topLeft() + QPointF(0, 5), box.width(), entry.title,
                                           {uiFont(12, QFont::DemiBold), m_theme.text});
        return title + drawWrapped(painter, box.topLeft() + QPointF(0, title), box.width(), entry.body, quiet) + 1;
    }

    double layOutHeading(QPainter* painter, int row, const QRectF& box) const
    {
        const auto& entry = m_list.entry(row);
        const double time = entry.lead.isEmpty() ? 0 : widthOf(entry.lead, uiFont(12)) + 6;
        if (painter != nullptr) {
            if (row > 0)
                painter->fillRect(QRectF(box.left() - 13, box.top(), box.width() + 24, 1), m_theme.grid);
            m_theme.drawLevel(*painter, {box.left() + 5, box.top() + 17}, entry.level);
            drawLine(*painter, {box.left(), box.top() + 9, box.width(), 16}, entry.lead, {uiFont(12), m_theme.muted},
                     Qt::AlignRight);
        }
        const double title = 10
                             + drawWrapped(painter, box.topLeft() + QPointF(18, 9), box.width() - 18 - time,
                                           entry.title, {uiFont(13, QFont::DemiBold), m_theme.text});
        return title
               + drawWrapped(painter, box.topLeft() + QPointF(0, title), box.width(), entry.body,
                             {uiFont(12), m_theme.muted})
               + 5;
    }

    double layOutStep(QPainter* painter, int row, const QRectF& box) const
    {
        constexpr double indent = 64;
        const auto& entry = m_list.entry(row);
        if (painter != nullptr) {
            const auto isStep = [this](int other) {
                return other < m_list.model()->rowCount() && m_list.entry(other).look == Entry::Look::Step;
            };
            const QPointF dot(box.left() + indent - 13, box.top() + 10.5);
            const bool isCause = entry.level == Level::Bad;
            painter->fillRect(QRectF(QPointF(dot.x() - 1, isStep(row - 1) ? box.top() : dot.y()),
                                     QPointF(dot.x() + 1, isStep(row + 1) ? box.bottom() : dot.y())),
                              m_theme.border);
            fillRounded(*painter, {dot.x() - 4, dot.y() - 4, 8, 8}, isCause ? m_theme.red : m_theme.hatch, 4);
            drawLine(*painter, {box.left() - 8, box.top() + 2, indent - 14, 17}, entry.lead,
                     {uiFont(11, isCause ? QFont::DemiBold : QFont::Normal), isCause ? m_theme.red : m_theme.muted},
                     Qt::AlignRight);
        }
        const double text = 3
                            + drawWrapped(painter, box.topLeft() + QPointF(indent, 3), box.width() - indent,
                                          entry.title, {uiFont(12), m_theme.text});
        return text
               + drawWrapped(painter, box.topLeft() + QPointF(indent, text), box.width() - indent, entry.body,
                             {uiFont(11), m_theme.muted})
               + 1;
    }

    const Theme& m_theme;
    EntryList& m_list;
    mutable int m_width = 0;
    mutable QHash<QString, int> m_heights;
};

} // namespace

std::vector<Entry> stageEntries(const std::vector<report::PodStage>& stages, const QString& key)
{
    if (stages.empty())
        return {};
    const double longest = std::ranges::max(stages, {}, &report::PodStage::seconds).seconds;
    std::vector<Entry> entries{{.key = key + "/stages", .title = "Where a pod's time went, on average"}};
    for (const auto& [name, seconds, isTheRest] : stages)
        entries.push_back({.key = key + '/' + name,
                           .level = seconds == longest && !isTheRest ? Level::Warning : Level::Neutral,
                           .title = name,
                           .body = formatSeconds(seconds),
                           .look = Entry::Look::Bar,
                           .share = longest > 0 ? seconds / longest : 0});
    return entries;
}

StoryList::StoryList(const Theme& theme, const QString& name, QString whenEmpty)
    : EntryList(theme, name, std::move(whenEmpty))
{
    setItemDelegate(new StoryDelegate(theme, *this));
}

WhyPanel::WhyPanel(const Theme& theme)
    : StoryList(theme, "Why", "What limited the run, and what broke, appears here.")
{
    for (const auto signal : {&EntryList::clicked, &EntryList::activated})
        connect(this, signal, this, [this](const QModelIndex& index) { activate(QString(entry(index.row()).key)); });
}

void WhyPanel::showAnswers(std::shared_ptr<const Answers> answers)
{
    const auto old = std::exchange(m_answers, std::move(answers));
    if (old == nullptr || m_answers == nullptr || old->happenings != m_answers->happenings)
        fill();
}

void WhyPanel::choose(size_t happening)
{
    // A bar may be one frame behind the list.
    if (m_answers == nullptr || happening >= m_answers->happenings->size())
        return;
    const auto key = keyOf(m_answers->happenings->at(happening));
    activate(key);
    for (int row = 0; row < model()->rowCount(); ++row) {
        if (entry(row).key == key) {
            setCurrentIndex(model()->index(row, 0));
            scrollTo(currentIndex(), PositionAtTop);
        }
    }
}

void WhyPanel::activate(const QString& key)
{
    if (!m_targets.contains(key))
        return;
    const auto target = m_targets.at(key);
    const auto& happening = m_answers->happenings->at(target.happening);
    emit chosen(happening.span, target.view, target.time);
    if (std::exchange(m_chosenKey, keyOf(happening)) != m_chosenKey)
        fill();
}

void WhyPanel::fill()
{
    m_targets.clear();
    std::vector<Entry> entries;
    if (m_answers == nullptr) {
        setEntries(entries);
        return;
    }
    const auto& all = *m_answers->happenings;
    std::vector<size_t> order(all.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (m_answers->timeline->ended)
        std::ranges::stable_sort(order, [&](size_t one, size_t other) { return all[one].isWorseThan(all[other]); });
    size_t rank = 0;
    for (const size_t index : order) {
        const auto& each = all[index];
        const bool isWhole = rank++ < firstShownWhole || keyOf(each) == m_chosenKey;
        entries.push_back(
            {keyOf(each), report::formatMoment(*m_answers->timeline, each.span.from), each.level,
             each.isIncident() ? QString("%1 · %2").arg(each.number).arg(each.text.title) : each.text.title,
             each.isIncident() ? each.effect
             : isWhole         ? each.text.message
                               : QString(),
             each.isIncident() ? each.text.message : QString(), Entry::Look::Heading});
        m_targets.try_emplace(keyOf(each), Target{index});
        if (isWhole)
            addDetails(entries, index);
    }
    const auto& caveat = m_answers->caveat;
    if (all.empty() || !caveat.isEmpty())
        entries.push_back({.key = "caveat",
                           .level = caveat.isEmpty() ? Level::Good : Level::Neutral,
                           .title = !all.empty()       ? "What was not seen"
                                    : caveat.isEmpty() ? "No incident, and no bottleneck"
                                                       : "No incident or bottleneck was seen",
                           .body = caveat,
                           .look = Entry::Look::Heading});
    setEntries(std::move(entries));
}

void WhyPanel::addDetails(std::vector<Entry>& entries, size_t index)
{
    const auto& happening = m_answers->happenings->at(index);
    const auto key = keyOf(happening);
    const auto add = [&](const Entry& entry, report::View view, std::optional<Instant> time = {}) {
        entries.push_back(entry);
        m_targets.try_emplace(entry.key, Target{index, view, time});
    };
    int number = 0;
    for (const auto& step : happening.steps)
        add({key + '/' + QString::number(++number), step.lead, step.isCause ? Level::Bad : Level::Neutral, step.text,
             step.detail, QString("Its evidence is in the view %1.").arg(report::views.at(size_t(step.view)).title),
             Entry::Look::Step},
            step.view, step.at);
    for (const auto& entry : stageEntries(happening.stages, key))
        add(entry, happening.view);
    if (!happening.sight.isEmpty())
        add({.key = key + "/sight", .body = happening.sight}, happening.view);
    add({.key = key + "/next", .title = "Next: " + happening.text.nextStep, .look = Entry::Look::Advice},
        happening.view);
}

} // namespace leaseline::ui
