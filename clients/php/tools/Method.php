<?php

declare(strict_types=1);

namespace Sekali\Tools;

use LogicException;

/** Writes the client's method for one route. */
final class Method
{
    /** Each request header's argument, and its type. */
    private const HEADERS = [
        'Idempotency-Key' => ['idempotencyKey', 'string'],
        'If-Match' => ['ifMatch', 'string|int'],
        'If-None-Match' => ['ifNoneMatch', 'string'],
        'Prefer' => ['prefer', 'string'],
    ];

    /** For routes whose first required field does not serve. */
    private const SPECIAL_MARKS = ['batch' => ['results'], 'cancelOperation' => ['idempotency_key']];

    public readonly string $name;

    /** @var list<array{declaration: string, default: string|null}> */
    private array $arguments = [];

    /** @var list<string> */
    private array $tags = [];

    /** @var list<string> The arguments of `new Request`. */
    private array $request;

    /** @param array<string, mixed> $route An OpenAPI operation. */
    public function __construct(
        private readonly Types $types,
        private readonly string $verb,
        private readonly string $path,
        private readonly array $route,
    ) {
        $this->name = lcfirst(Generator::className($route['operationId']));
        $this->request = ["'$this->name'", "'$verb'", "'" . preg_replace('/\{\w+\}/', '%s', $path) . "'"];
        $this->addIds();
        $this->addBodyAndQuery();
        $this->addHeaders();
    }

    public function source(): string
    {
        $schemas = [];
        $mediaTypes = [];
        foreach ($this->route['responses'] as $status => $response) {
            foreach ($status < 300 ? $response['content'] ?? [] : [] as $mediaType => $content) {
                $mediaTypes[$mediaType] = $mediaType;
                $schemas[] = $content['schema'] ?? [];
            }
        }

        $isJson = array_values($mediaTypes) === ['application/json'];
        $marks = $isJson ? self::SPECIAL_MARKS[$this->name] ?? $this->marks(['oneOf' => $schemas]) : $mediaTypes;
        if ($marks !== []) {
            $this->request[] = "marks: ['" . implode("', '", array_unique($marks)) . "']";
        }

        return match (array_values($mediaTypes)) {
            ['application/json'] => $this->returningJson($schemas),
            [] => $this->written('void', [], '$this->send($request)', 'Nothing'),
            ['text/plain'] => $this->written('string', [], 'return $this->send($request)->text()', 'Text'),
            default => $this->written('mixed', ['@return resource'], 'return $this->send($request)->stream()', 'File'),
        };
    }

    /**
     * The first required field of each shape that an answer can have. Any server may send a `status`.
     *
     * @param array<string, mixed> $schema
     * @return list<string>
     */
    private function marks(array $schema): array
    {
        $schema = $this->types->resolved($schema);
        if (isset($schema['oneOf'])) {
            return array_merge(...array_map($this->marks(...), $schema['oneOf']));
        }

        return array_slice(array_diff($schema['required'] ?? [], ['status']), 0, 1);
    }

    /** @param list<array<string, mixed>> $schemas One for each status that is a success. */
    private function returningJson(array $schemas): string
    {
        $fields = $this->types->resolved($schemas[0])['properties'] ?? [];
        if (array_key_exists('next_cursor', $fields)) {
            $row = $this->types->of($fields['data']['items']);

            return $this->written('Pages', ["@return Pages<$row>"], 'return $this->pages($request)');
        }
        $tags = ['@return ' . $this->types->of(['oneOf' => $schemas])];
        $answer = '$this->send($request)->json()';
        if ($this->name === 'batch') {
            $tags[] = '@throws BatchIncomplete if any operation failed';
            $answer = "BatchIncomplete::throwIfAnyFailed($answer)";
        }

        return $this->written('array', $tags, "return $answer");
    }

    /** @param list<string> $tags */
    private function written(string $returns, array $tags, string $statement, ?string $format = null): string
    {
        $comment = Generator::comment([
            rtrim($this->route['summary'], '.') . '.',
            "`$this->verb $this->path`",
            implode("\n", [...$this->tags, ...$tags]),
        ]);
        $signature = self::call("public function $this->name", $this->declarations(), ": $returns");
        $brace = str_contains($signature, "\n") ? ' {' : "\n{";
        $arguments = $format === null ? $this->request : [...$this->request, "answer: Format::$format"];
        $body = self::call('$request = new Request', $arguments, ';') . "\n\n$statement;";

        return "$comment\n$signature$brace\n" . Types::indent($body) . "\n}";
    }

    /** @return list<string> PHP allows a default only if every later argument has one. */
    private function declarations(): array
    {
        $declarations = [];
        $mayDefault = true;
        foreach (array_reverse($this->arguments) as ['declaration' => $declaration, 'default' => $default]) {
            $mayDefault = $mayDefault && $default !== null;
            $declarations[] = $mayDefault ? "$declaration = $default" : $declaration;
        }

        return array_reverse($declarations);
    }

    private function addIds(): void
    {
        preg_match_all('/\{(\w+)\}/', $this->path, $found);
        $variables = array_map(fn (string $name): string => '$' . lcfirst(Generator::className($name)), $found[1]);
        foreach ($variables as $variable) {
            $this->arguments[] = ['declaration' => "string|int $variable", 'default' => null];
        }
        if ($variables !== []) {
            $this->request[] = '[' . implode(', ', $variables) . ']';
        }
    }

    private function addBodyAndQuery(): void
    {
        $content = $this->route['requestBody']['content'] ?? [];
        $json = $content['application/json']['schema'] ?? null;
        if ($json !== null) {
            $this->addArray('params', $json, 'body');
        } elseif ($content !== []) {
            $this->arguments[] = ['declaration' => 'string $contents', 'default' => null];
            $this->request[] = 'body: $contents';
        }

        $query = ['type' => 'object', 'properties' => [], 'required' => []];
        foreach ($this->parameters('query') as $parameter) {
            $query['properties'][$parameter['name']] = $parameter['schema'];
            if ($parameter['required'] ?? false) {
                $query['required'][] = $parameter['name'];
            }
        }
        // What the body can say as well needs no second place.
        $inBody = $this->types->resolved($json ?? [])['properties'] ?? [];
        if (array_diff_key($query['properties'], $inBody) !== []) {
            $this->addArray($json === null ? 'params' : 'query', $query, 'query');
        }
    }

    /** @param array<string, mixed> $schema */
    private function addArray(string $name, array $schema, string $place): void
    {
        $isOptional = ($this->types->resolved($schema)['required'] ?? []) === [];
        $this->arguments[] = ['declaration' => "array \$$name", 'default' => $isOptional ? '[]' : null];
        $this->tags[] = '@param ' . $this->types->of($schema) . " \$$name";
        $this->request[] = "$place: \$$name";
    }

    private function addHeaders(): void
    {
        $headers = array_column($this->parameters('header'), null, 'name');
        unset($headers['Sekali-Actor']);
        $unknown = array_key_first(array_diff_key($headers, self::HEADERS));
        if ($unknown !== null) {
            throw new LogicException("$this->verb $this->path takes the header $unknown, which the client lacks.");
        }

        foreach (array_intersect_key(self::HEADERS, $headers) as $header => [$name, $type]) {
            // Without a key, a lost answer could not be asked for again.
            $isRequired = $header === 'Idempotency-Key' || ($headers[$header]['required'] ?? false);
            $this->arguments[] = $isRequired
                ? ['declaration' => "$type \$$name", 'default' => null]
                : ['declaration' => "$type|null \$$name", 'default' => 'null'];
            $this->request[] = "$name: \$$name";
        }
    }

    /** @return array<int, array<string, mixed>> */
    private function parameters(string $place): array
    {
        return array_filter($this->route['parameters'] ?? [], fn (array $it): bool => $it['in'] === $place);
    }

    /** @param list<string> $arguments */
    private static function call(string $head, array $arguments, string $tail): string
    {
        $inline = "$head(" . implode(', ', $arguments) . ")$tail";

        return strlen($inline) <= 112 ? $inline : "$head(\n" . Types::indent(implode(",\n", $arguments)) . ",\n)$tail";
    }
}
