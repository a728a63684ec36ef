<?php

declare(strict_types=1);

namespace Sekali\Http;

use InvalidArgumentException;

/** One call of a route. Each attempt sends the same bytes. */
final class Request
{
    /** @var array<string, mixed> */
    public array $query;

    /** The JSON, or the text of a file. */
    public readonly ?string $body;

    public readonly string $path;

    public readonly bool $isUpload;

    public ?string $actor = null;

    /**
     * @param string $operation The client's method, such as `captureHold`.
     * @param string $template The path, with `%s` for each of `$ids`.
     * @param list<string|int> $ids
     * @param array<string, mixed> $query
     * @param array<string, mixed>|string|null $body
     * @param list<string> $marks A success has one of these: a field if it is JSON, and otherwise a media type.
     */
    public function __construct(
        public readonly string $operation,
        public readonly string $method,
        string $template,
        public readonly array $ids = [],
        array $query = [],
        array|string|null $body = null,
        public readonly ?string $idempotencyKey = null,
        private readonly string|int|null $ifMatch = null,
        private readonly ?string $ifNoneMatch = null,
        private readonly ?string $prefer = null,
        public readonly Format $answer = Format::Json,
        public readonly array $marks = [],
    ) {
        $this->path = vsprintf($template, array_map(self::segment(...), $ids));
        $this->query = Json::plain($query);
        $this->body = is_array($body) ? Json::encode((object) Json::plain($body)) : $body;
        $this->isUpload = is_string($body);
    }

    public function withActor(?string $actor): self
    {
        $copy = clone $this;
        $copy->actor = $actor;

        return $copy;
    }

    public function withCursor(?string $cursor): self
    {
        $copy = clone $this;
        $copy->query['cursor'] = $cursor;

        return $copy;
    }

    public function isRead(): bool
    {
        return $this->method === 'GET';
    }

    /** Whether a second copy is harmless, and gets the answer that the first would have got. */
    public function isRepeatable(): bool
    {
        return $this->isRead() || $this->idempotencyKey !== null || $this->operation === 'cancelOperation';
    }

    /** The path and the query. */
    public function target(): string
    {
        $pairs = [];
        foreach ($this->query as $name => $values) {
            // A list repeats its name, and null leaves it out.
            foreach (is_object($values) ? [$values] : (array) $values as $value) {
                $text = is_bool($value) ? Json::encode($value) : (string) $value;
                $pairs[] = rawurlencode((string) $name) . '=' . rawurlencode($text);
            }
        }

        return $pairs === [] ? $this->path : "$this->path?" . implode('&', $pairs);
    }

    /** @return array<string, string> */
    public function headers(): array
    {
        $headers = [
            'Content-Type' => $this->isUpload ? 'application/octet-stream' : 'application/json',
            // In quotes, a key keeps its spaces and its own quotes.
            'Idempotency-Key' => $this->idempotencyKey === null ? null : Json::encode($this->idempotencyKey),
            'Sekali-Actor' => $this->actor,
            'If-Match' => is_numeric($this->ifMatch) ? "\"$this->ifMatch\"" : $this->ifMatch,
            'If-None-Match' => $this->ifNoneMatch,
            'Prefer' => $this->prefer,
        ];

        return array_filter($headers, fn (?string $value): bool => $value !== null);
    }

    private static function segment(string|int $id): string
    {
        // Each of these would turn the path into another route's.
        if (in_array($id, ['', '.', '..'], strict: true)) {
            throw new InvalidArgumentException("\"$id\" cannot be sent as an id in a path.");
        }

        return rawurlencode((string) $id);
    }
}
