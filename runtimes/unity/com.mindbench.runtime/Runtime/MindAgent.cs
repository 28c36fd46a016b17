namespace Mindbench
{
    using System;
    using System.Collections.Generic;
    using UnityEngine;

    /// <summary>A property that an entity starts with, such as patrol_route.</summary>
    [Serializable]
    public struct MindProperty
    {
        public string id;
        [Tooltip("A number, true or false, a point as x,y, or the id of an option, a route, a faction or an entity.")]
        public string value;
    }

    /// <summary>
    /// Makes its object an entity: an agent, or with no archetype a thing that agents see, such as the player. It joins
    /// on the first tick after it is enabled. Disabling it discards the entity, so a pooled object comes back as a stranger.
    /// </summary>
    [AddComponentMenu("Mindbench/Mind Agent")]
    [DisallowMultipleComponent]
    public class MindAgent : MonoBehaviour
    {
        /// <summary>Nearer than this to where the runtime has it, an object is only off by a float's rounding.</summary>
        const double Rounding = 0.005;

        /// <summary>Every one that is enabled, in the order in which they were.</summary>
        internal static readonly List<MindAgent> Enabled = new List<MindAgent>();

        [Tooltip("What a save knows it by. If empty, it is the object's name, with a number if that is taken.")]
        public string id = "";
        public string type = "";
        [Tooltip("Leave it empty for a thing with no mind.")]
        public string archetype = "";
        public string faction = "";
        public MindProperty[] properties = new MindProperty[0];

        /// <summary>For calls to the runtime. It is null until it has joined, and a new one after Restore.</summary>
        public Subject Subject { get; private set; }
        public MindRuntime Minds { get; private set; }

        /// <summary>It has its Subject, so its values can be Set.</summary>
        public event Action Joined;

        /// <summary>Set when it could not join, so that the error is logged once.</summary>
        internal bool IsRefused;
        /// <summary>Where the runtime has it.</summary>
        internal Value Point;
        internal double Heading;
        Vector3 velocity;

        protected virtual void OnEnable()
        {
            IsRefused = false;
            Enabled.Add(this);
        }

        protected virtual void OnDisable()
        {
            Enabled.Remove(this);
            Unbind();
        }

        /// <summary>
        /// One tick of its way. This one goes straight, through any wall. An override moves the object as it likes, and
        /// answers null to go on, "arrived", or a failure such as "no_route".
        /// </summary>
        public virtual string Walk(MindWalk walk)
        {
            Vector3 here = transform.position;
            velocity = (MindSpace.ToPosition(walk.Straight, here.y) - here) / (float)Minds.Runtime.TickLength;
            Point = walk.Straight;
            Minds.Runtime.Set(Subject, "position", Point);
            Face(walk.Heading);
            return null;
        }

        /// <summary>It walked on the last tick, and does not on this one.</summary>
        public virtual void Stop() { }

        public virtual void Face(double heading)
        {
            transform.eulerAngles = new Vector3(0, MindSpace.ToYaw(heading), 0);
            Minds.Runtime.Set(Subject, "heading", heading);
        }

        /// <summary>An effect has moved it.</summary>
        public virtual void Teleport(Value point) => transform.position = MindSpace.ToPosition(point, transform.position.y);

        /// <summary>An effect has destroyed the entity.</summary>
        public virtual void Vanish() => gameObject.SetActive(false);

        internal void Bind(MindRuntime minds, Subject subject)
        {
            Minds = minds;
            Subject = subject;
            subject.Tag = this;
            Point = Value.Unknown;
        }

        internal void Unbind()
        {
            if (Subject != null) Subject.Tag = null;
            Subject = null;
            Minds = null;
            velocity = default(Vector3);
        }

        internal void Announce() => Joined?.Invoke();

        /// <summary>Spreads a tick's walk over its frames.</summary>
        internal void Glide(float seconds)
        {
            if (velocity.x != 0 || velocity.z != 0) transform.position += velocity * seconds;
        }

        /// <summary>The transform is the truth, whoever moved it.</summary>
        internal void TellPose()
        {
            velocity = default(Vector3);
            Value actual = MindSpace.ToPoint(transform.position);
            if (!Point.IsKnown || Point.DistanceTo(actual) > Rounding) Point = actual;
            Heading = MindSpace.ToHeading(transform.eulerAngles.y);
            Minds.Runtime.Set(Subject, "position", Point);
            Minds.Runtime.Set(Subject, "heading", Heading);
        }
    }
}
