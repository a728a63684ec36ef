<?php

declare(strict_types=1);

namespace Sekali;

/**
 * Some operations of a batch failed. The others were performed, and stay so.
 *
 * @phpstan-import-type BatchResult from Shapes
 * @phpstan-import-type BatchResults from Shapes
 */
final class BatchIncomplete extends SekaliException
{
    /** @var array<int, Refusal> By their place in the batch. */
    public readonly array $failures;

    /** @param list<BatchResult> $results One for each operation, in order. */
    private function __construct(public readonly array $results)
    {
        $failed = array_filter($results, fn (array $result): bool => $result['status_code'] >= 300);
        $this->failures = array_map(fn (array $result): Refusal => Refusal::from($result['body']), $failed);

        $first = array_key_first($this->failures);
        parent::__construct(sprintf(
            '%d of %d operations failed, and the rest were performed. operations[%d]: %s',
            count($this->failures),
            count($results),
            $first,
            $this->failures[$first]->getMessage(),
        ));
    }

    /**
     * @internal
     * @param BatchResults $answer
     * @return BatchResults
     */
    public static function throwIfAnyFailed(array $answer): array
    {
        foreach ($answer['results'] as $result) {
            if ($result['status_code'] >= 300) {
                throw new self($answer['results']);
            }
        }

        return $answer;
    }
}
