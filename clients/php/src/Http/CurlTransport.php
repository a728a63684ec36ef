<?php

declare(strict_types=1);

namespace Sekali\Http;

use InvalidArgumentException;
use SensitiveParameter;

/** @internal */
final class CurlTransport implements Transport
{
    public function __construct(
        private readonly string $url,
        #[SensitiveParameter] private readonly string $secret,
        private readonly float $timeout,
    ) {
        if (preg_match('~^https?://[^/?#\s]+[^?#\s]*\z~i', $url) !== 1) {
            throw new InvalidArgumentException("sekali's URL must be like http://127.0.0.1:8080.");
        }
        if ($secret === '') {
            throw new InvalidArgumentException('The secret is empty. `sekali keys create` makes one.');
        }
        if ($timeout <= 0) {
            throw new InvalidArgumentException('The timeout must be more than 0 seconds.');
        }
    }

    public function send(Request $request): Response
    {
        $headers = [];
        $readHeader = function ($curl, string $line) use (&$headers): int {
            [$name, $value] = explode(':', $line, 2) + [1 => ''];
            $headers[strtolower($name)] = trim($value);

            return strlen($line);
        };
        // This moves to a file when it grows, so an export of any size fits.
        $body = fopen('php://temp', 'w+');

        // When a reused connection drops, curl sends the request again unasked. So each attempt has its own.
        $curl = curl_init(rtrim($this->url, '/') . $request->target());
        curl_setopt_array($curl, $this->timeLimits($request) + [
            CURLOPT_CUSTOMREQUEST => $request->method,
            CURLOPT_HTTPHEADER => $this->headerLines($request),
            CURLOPT_HEADERFUNCTION => $readHeader,
            CURLOPT_WRITEFUNCTION => fn ($curl, string $bytes): int => (int) fwrite($body, $bytes),
        ]);
        if (!$request->isRead()) {
            curl_setopt($curl, CURLOPT_POSTFIELDS, $request->body ?? '');
        }
        if (curl_exec($curl) === false) {
            throw new NoAnswer(curl_error($curl));
        }

        return new Response(curl_getinfo($curl, CURLINFO_RESPONSE_CODE), $headers, $body);
    }

    /** @return array<string, string> Everything but the secret. */
    public function __debugInfo(): array
    {
        return ['url' => $this->url];
    }

    /** @return array<int, int> A file may take as long as it keeps moving. */
    private function timeLimits(Request $request): array
    {
        $milliseconds = (int) ceil($this->timeout * 1000);
        if (!$request->isUpload && $request->answer !== Format::File) {
            return [CURLOPT_TIMEOUT_MS => $milliseconds];
        }

        return [
            CURLOPT_CONNECTTIMEOUT_MS => $milliseconds,
            CURLOPT_LOW_SPEED_LIMIT => 1,
            CURLOPT_LOW_SPEED_TIME => (int) ceil($this->timeout),
        ];
    }

    /** @return list<string> */
    private function headerLines(Request $request): array
    {
        // The empty `Expect` spares a large body a round trip.
        $lines = ['Expect:'];
        foreach (['Authorization' => "Bearer $this->secret"] + $request->headers() as $name => $value) {
            // curl would drop a blank header, and with it the condition that the caller asked for.
            if (trim($value) === '' || preg_match('/[\x00-\x1f\x7f]/', $value) === 1) {
                throw new InvalidArgumentException("The $name header is blank, or has a control character.");
            }
            $lines[] = "$name: $value";
        }

        return $lines;
    }
}
