<?php

declare(strict_types=1);

namespace Sekali\Laravel;

use Closure;
use Illuminate\Support\Facades\Lang;
use Illuminate\Validation\ValidationException;
use Sekali\OutcomeUnknown;
use Sekali\Refusal;
use Sekali\SekaliException;
use Sekali\Unavailable;

/** Shows a refusal as a validation error, which Inertia puts in `form.errors` and Blade in `$errors`. */
final class FormError
{
    /**
     * Errors that are the app's own fault, such as a wrong secret, pass through unchanged.
     *
     * @template Result
     * @param Closure(): Result $work
     * @return Result
     * @throws ValidationException
     */
    public static function on(string $field, Closure $work): mixed
    {
        try {
            return $work();
        } catch (SekaliException $error) {
            $line = 'sekali::errors.' . match (true) {
                $error instanceof Refusal => $error->errorCode,
                $error instanceof OutcomeUnknown => 'outcome_unknown',
                $error instanceof Unavailable => 'unavailable',
                default => throw $error,
            };
            $locale = Lang::has($line) ? null : 'en';
            if (!Lang::has($line, $locale)) {
                throw $error;
            }
            // Laravel logs no validation error, and an outage must not go unseen.
            if (!$error instanceof Refusal) {
                report($error);
            }
            throw ValidationException::withMessages([$field => Lang::get($line, [], $locale)]);
        }
    }
}
