#include "model/collect/common/sequencer.h"

namespace leaseline::collect {

void Sequencer::add(Instant time, WallTime wall, Fact fact)
{
    const Duration late = std::max(Duration::zero(), m_released - time);
    if (auto* scraped = std::get_if<Scraped>(&fact))
        scraped->age += late;
    m_held.emplace(time + late, Observation{0, time + late, wall + late, std::move(fact)});
}

Observations Sequencer::release(Instant now)
{
    Observations ready;
    // The first observation, which starts the run, is never held back.
    while (!m_held.empty() && (m_sequence == 0 || m_held.begin()->first <= now - m_lateness)) {
        ready.push_back(std::move(m_held.extract(m_held.begin()).mapped()));
        ready.back().sequence = ++m_sequence;
        m_released = ready.back().time;
    }
    return ready;
}

} // namespace leaseline::collect
