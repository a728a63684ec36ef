<?php

declare(strict_types=1);

namespace Sekali;

use Closure;
use Generator;
use IteratorAggregate;

/**
 * Every row of a list. A page is fetched when the loop reaches it.
 *
 * @template Row
 * @implements IteratorAggregate<int, Row>
 */
final class Pages implements IteratorAggregate
{
    /**
     * @param Closure(?string): array{data: list<Row>, next_cursor?: string|null} $fetch
     * @param bool $alwaysHasCursor As the event feed does, when it is read oldest first.
     */
    public function __construct(
        private readonly Closure $fetch,
        private readonly ?string $cursor,
        private readonly bool $alwaysHasCursor,
    ) {
    }

    /** @return array{data: list<Row>, next_cursor?: string|null} The first page only. */
    public function page(): array
    {
        return ($this->fetch)($this->cursor);
    }

    /** @return Generator<int, Row> */
    public function getIterator(): Generator
    {
        $cursor = $this->cursor;
        do {
            $page = ($this->fetch)($cursor);
            // `yield from` would repeat keys, and `iterator_to_array` would then drop rows.
            foreach ($page['data'] as $row) {
                yield $row;
            }
            $cursor = $page['next_cursor'] ?? null;
            $hasCaughtUp = $this->alwaysHasCursor && $page['data'] === [];
        } while ($cursor !== null && !$hasCaughtUp);
    }
}
