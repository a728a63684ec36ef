<?php

declare(strict_types=1);

namespace Sekali\Http;

use JsonException;

/** A whole answer, from sekali or from something on the way to it. */
final class Response
{
    /** @var array<string, mixed>|null */
    private ?array $json = null;

    /**
     * @param array<string, string> $headers With names in lower case.
     * @param resource $body
     * @param bool $isFake A test's answer need have only the fields that the test reads.
     */
    public function __construct(
        public readonly int $status,
        private readonly array $headers,
        private readonly mixed $body,
        private readonly bool $isFake = false,
    ) {
    }

    /** @param array<string, string> $headers */
    public static function ofText(int $status, string $text, array $headers = [], bool $isFake = false): self
    {
        $body = fopen('php://temp', 'w+');
        fwrite($body, $text);

        return new self($status, $headers, $body, $isFake);
    }

    public function isSuccess(): bool
    {
        return $this->status >= 200 && $this->status < 300;
    }

    /** Whether a success looks like the route's own. A proxy, or another server at a wrong URL, can answer 200 too. */
    public function fits(Request $request): bool
    {
        if ($this->isFake) {
            return true;
        }
        if ($request->answer === Format::Nothing) {
            return $this->status === 204;
        }
        if ($request->answer !== Format::Json) {
            return in_array(explode(';', $this->headers['content-type'] ?? '')[0], $request->marks, strict: true);
        }
        if ($this->json() === null) {
            return false;
        }

        return $request->marks === [] || array_intersect($request->marks, array_keys($this->json())) !== [];
    }

    /** @return resource */
    public function stream(): mixed
    {
        rewind($this->body);

        return $this->body;
    }

    public function text(): string
    {
        return stream_get_contents($this->stream());
    }

    /** @return array<string, mixed>|null Null unless the body is a JSON object. */
    public function json(): ?array
    {
        if ($this->json === null) {
            try {
                $value = Json::decode($this->text());
            } catch (JsonException) {
                return null;
            }
            $this->json = is_array($value) ? $value : null;
        }

        return $this->json;
    }

    /** @return array<string, mixed>|null Null unless this is an error in sekali's own form. */
    public function problem(): ?array
    {
        if (!str_starts_with($this->headers['content-type'] ?? '', 'application/problem+json')) {
            return null;
        }
        $problem = $this->json();

        return isset($problem['code'], $problem['status'], $problem['detail']) ? $problem : null;
    }

    /** In seconds. The header holds either those or a date. */
    public function retryAfter(): ?int
    {
        $value = $this->headers['retry-after'] ?? '';
        if (is_numeric($value)) {
            return max(0, (int) $value);
        }
        $time = strtotime($value);

        return $time === false ? null : max(0, $time - time());
    }
}
